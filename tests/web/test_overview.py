import re

from support.users import Agent, teach_setup


def words_of(page):
    return " ".join(re.sub(r"<[^>]+>", " ", page.text).split())


def test_it_says_what_repeats_what_that_cost_how_much_is_covered_and_what_was_said_twice(repo, site):
    for _ in range(3):
        teach_setup(repo)
    for _ in range(2):
        agent = Agent(repo)
        agent.say("Never use print for logging.")
        agent.report("make docs", "make: *** No rule to make target 'docs'.  Stop.", 2)
        agent.stop()
    repo.hardwon("upkeep")
    shown, stats = words_of(site.client.get("")), repo.json("stats")
    assert "3 failures of 5 had been met in an earlier session, and come from 2 errors" in shown
    assert f"What that cost {stats['repeats']['steps']} steps" in shown
    assert ("67% of those repeats have a fix" in shown, "2 times Never use print for logging" in shown) == (True, True)
    assert (stats["repeats"]["times_with_a_fix"], stats["said_again"][0]["times"]) == (2, 2)
    assert "3 failures had been met in an earlier session" in repo.hardwon("stats")


def test_a_span_without_sessions_points_to_the_older_ones(repo, site, later):
    teach_setup(repo)
    later(40)
    shown = words_of(site.client.get("?days=30"))
    assert ("Show all history" in shown, "hardwon init" in shown) == (True, False)


def test_an_error_is_met_at_least_once_in_each_of_its_sessions(repo):
    errors = ["a.py:1:1: F401 `os` imported but unused", "b.py:2:5: F821 Undefined name `total`"]
    for order in (errors, errors[::-1]):
        Agent(repo).report("ruff check .", "\n".join([*order, "Found 2 errors."]), 1)
    assert [(each["times"], each["sessions"]) for each in repo.json("stats")["costly"]] == [(2, 2), (2, 2)]

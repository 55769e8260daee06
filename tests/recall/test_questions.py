"""Questions as people ask them, each of which wants its own sort of memory first."""

import pytest

from hardwon.recall.questions import question_in
from support.users import Agent


def first(repo, question):
    return [hit["text"] for hit in repo.json("recall", question)["hits"]][:1]


@pytest.mark.parametrize(
    ("question", "wants", "subject"),
    [
        ("What did we learn about lost webhooks?", "cause", "What about lost webhooks?"),
        ("when did we last touch src/last.py and why", "latest", "we src/last.py and why"),
        ("What did I tell you not to do?", "instruction", "What ?"),
        ("how do I run one test here", "command", "run one test"),
        ("last_login is null", "", "last_login is null"),
    ],
)
def test_the_words_that_frame_a_question_are_not_searched_for(question, wants, subject):
    found = question_in(question)
    assert (found.wants, " ".join(found.subject.split())) == (wants, subject)


def test_the_session_that_found_the_cause_outranks_old_commit_subjects(repo, past):
    for subject in ("Retry lost webhooks", "Log lost webhooks"):
        repo.sh(f"GIT_COMMITTER_DATE=2020-01-01T00:00 git commit -q --allow-empty -m '{subject}'")
    cause = "The root cause is the proxy, which closes idle connections after sixty seconds."
    past.session().prompt("Why are webhooks lost at night, for some of our customers?").say(cause)
    past.learn("finding")
    assert first(repo, "what did we learn about lost webhooks") == [cause]


def test_the_latest_work_on_a_file_or_a_subject_comes_first(repo):
    for year, subject in (
        (2021, "Count reserved stock in the stock report"),
        (2022, "Round the report to whole units"),
    ):
        repo.sh(f"echo >> stock.py; GIT_COMMITTER_DATE={year}-01-01T00:00 git commit -qam '{subject}'")
    repo.hardwon("index")
    for question in ("when did we last touch stock.py and why", "when did we last change the report?"):
        assert first(repo, question) == ["Round the report to whole units"]


def test_what_the_person_forbade_is_listed_with_no_word_in_common(repo):
    assert "Nothing remembered" in repo.hardwon("recall", "what did I tell you not to do")
    Agent(repo).say("Never rebase a shared branch.")
    Agent(repo).say("From now on, always write dates in UTC.")
    for question in ("What did I tell you not to do in this repo?", "anything I told you to avoid?"):
        assert [hit["quote"] for hit in repo.json("recall", question)["hits"]] == ["Never rebase a shared branch."]
    assert first(repo, "what did I say about dates?") == ["From now on, always write dates in UTC."]


def test_one_test_is_shown_by_a_command_that_names_one(repo, past):
    for command in ("go test ./...", "go test ./a/...", "go test ./cart -run TestTotal"):
        past.session().run(command, "--- PASS: TestTotal (0.00s)\nPASS\nok  \tshop/cart\t0.01s")
    past.learn("fact")
    assert first(repo, "how do I run one test") == [
        "`go test ./cart -run TestTotal` runs only the tests that it names."
    ]

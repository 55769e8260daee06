"""From a failure to its proof: searching, a session's timeline, a fix's links, and the pages of rules and files."""

import html
import re

from hardwon.web.pages import memories as memory_pages
from support.chores import releases
from support.crawling import crawl
from support.paths import SHARED
from support.sites import MARKUP, furnish
from support.users import Agent, needs_shared, teach_setup

MISSING = "ModuleNotFoundError: No module named 'yaml'"


def links(text, start):
    return [html.unescape(link) for link in re.findall(rf'href="/r/here/({start}[^"#]*)', text)]


def words_of(answer):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", answer.text)).split())


def the_fix(repo):
    [fix] = [memory for memory in repo.memories() if memory["kind"] == "fix"]
    return fix["id"]


def test_sessions_are_found_by_an_error_and_by_a_prompt(repo, site):
    asking = Agent(repo)
    asking.say('Tidy the "Überweisung" form, 100% of it')
    asking.report("make tidy")
    output = teach_setup(repo)
    failed = repo.json("log")["session"]["id"]

    def found(query):
        on_the_page = re.findall(r"sessions/(s_\w+)\?at=", site.client.get("sessions", params={"q": query}).text)
        assert [event["session"] for event in repo.json("log", "--search", query)["events"]] == on_the_page
        assert [each["id"] for each in repo.json("log", "--sessions", "--search", query)["sessions"]] == on_the_page
        return on_the_page

    assert found("module YAML") == found(f"12:00:01 build | {MISSING}") == found(output) == [failed]
    assert found('"überweisung" 100%') == found("make tidy") != [failed]
    assert (len(found("form")), found("signatures"), found("1_0"), found("tidy yaml")) == (1, [], [], [])
    assert repo.json("log", "--search", "form", "--failed")["events"] == []
    assert 'Tidy the "Überweisung" form' in repo.hardwon("log", "--sessions")


def test_an_error_s_sessions_are_counted_once_each_and_open_at_it(repo, site):
    for module in ("yaml", "yaml", "toml"):
        output = teach_setup(repo, f"pip install {module}", module)
    twice = Agent(repo)
    for _ in range(2):
        twice.report("python build.py", output.replace("toml", "yaml"), 1)
    fix = next(memory["id"] for memory in repo.memories() if memory["title"] == MISSING)
    shown = site.client.get(f"memories/{fix}")
    met = site.client.get(*links(shown.text, r"sessions\?error"))
    assert ("3 sessions met this error" in words_of(shown), "3 sessions met this" in met.text) == (True, True)
    for link in links(met.text, "sessions/"):
        assert MISSING in html.unescape(re.search(r'failed marked".*?</li>', site.client.get(link).text, re.S)[0])
    assert "No session matches" in site.client.get("sessions?error=%00none").text


def test_the_printed_line_and_the_whole_output_find_the_fix_first(repo, site, person):
    line = "    cart_test.go:42: the basket has no currency set"
    output = f"--- FAIL: TestCart (0.00s)\n{line}\nFAIL\nFAIL\tshop/cart\t0.01s\nFAIL"
    repo.write("cart.go", 'package cart\n\nvar currency = ""\n')
    repo.sh("git add . && git commit -qm Cart")
    agent = Agent(repo)
    agent.report("go test ./...", output, 1)
    agent.edit("cart.go", '""', '"EUR"')
    agent.report("go test ./...", "ok  \tshop/cart\t0.01s")
    for number in range(3):
        person.remember(f"In cart_test.go:42 the basket has no currency set, FAIL shop/cart {number}", key=f"k{number}")
    for query in (line, output, output.replace("\n", " ")):
        assert (
            links(site.client.get("memories", params={"q": query}).text, "memories/")[0] == f"memories/{the_fix(repo)}"
        )


def test_a_search_before_embedding_says_so_and_starts_it(repo, model, site, monkeypatch):
    started = []
    monkeypatch.setattr(memory_pages, "start_upkeep", started.append)
    teach_setup(repo)
    assert ("not embedded yet" in site.client.get("memories?q=yaml").text, len(started)) == (True, 1)
    repo.hardwon("upkeep")
    assert ("not embedded yet" in site.client.get("memories?q=yaml").text, len(started)) == (False, 1)


def test_a_fix_s_commit_and_a_file_that_is_gone_lead_back_to_it(repo, site):
    repo.write("draft.py", "RATE = 1\n")
    agent = Agent(repo)
    agent.report("pytest", "FAILED test_rate.py::test_rate - assert 1 == 2\n1 failed in 0.1s", 1)
    agent.edit("draft.py", "1", "2")
    agent.report("pytest", "1 passed in 0.1s")
    repo.sh("rm draft.py")
    fix = f"memories/{the_fix(repo)}"
    shown = site.client.get(fix).text
    [file], [commit] = links(shown, r"files\?"), links(shown, r"memories\?commit")
    for link, words in ((file, "This checkout has no such file"), (commit, "Start shop")):
        assert (fix in site.client.get(link).text, words in site.client.get(link).text) == (True, True)
    for path in ("/etc/hosts", "../x", "a\0b", "stock.py:9999", ":", MARKUP):
        answer = site.client.get("files", params={"path": path})
        assert (path, answer.status_code, "<img src=x" in answer.text) == (path, 200, False)


def test_a_long_patch_shows_its_failure_a_change_and_its_passing_run(repo, site):
    agent = Agent(repo)
    agent.run()
    agent.edit("stock.py", "+ reserved", "- reserved")
    for number in range(10):
        agent.edit("stock.py", "def available", f"# {number}\ndef available")
    agent.run()
    shown = site.client.get(f"memories/{the_fix(repo)}")
    steps = re.findall(r'class="step (\w+)', shown.text)
    assert steps == ["failed", *["minor"] * 6, "passed"]
    assert re.search(r"\d other steps are not shown", shown.text)
    assert "✓ python -m pytest" in repo.hardwon("show", the_fix(repo))


def test_a_long_list_says_how_many_more_it_has(repo, site, agent):
    for number in range(14):
        session = agent.session(f"s{number}")
        session.ran("python build.py", f'Traceback (most recent call last):\n  File "build.py"\n{MISSING}', 1)
        session.ran("pip install pyyaml", "", 0)
        session.ran("python build.py", "built", 0)
    shown = words_of(site.client.get(f"memories/{the_fix(repo)}"))
    assert ("and 2 more" in shown, "14 sessions met this error." in shown) == (True, True)
    assert "Its confidence counts 1 of these 14" in shown


def test_a_handoff_a_task_and_working_memory_show_where_they_were_pushed(repo, site):
    first, second = Agent(repo), Agent(repo)
    first.say("Make reserved units count")
    first.edit("stock.py", "+ reserved", "* reserved")
    first.run()
    first.send("SessionEnd")
    starting = "import hardwon; hardwon.open('.').tasks.start('Order more crates', key='order')"
    repo.spawn("python", "-c", starting)
    assert "handoff" in second.send("SessionStart", source="startup")
    second.run()
    assert "working memory" in second.send("SessionStart", source="compact")
    shown = site.client.get(f"sessions/{repo.json('log')['session']['id']}")
    for pushed in ("a handoff from Make reserved units count", "the unfinished task Order more", "this session's work"):
        assert f"Pushed {pushed}" in words_of(shown)
    assert all(site.client.get(link).is_success for link in links(shown.text, "(?:tasks|sessions)/"))
    assert "pushed a handoff from s_" in repo.hardwon("log")


def test_a_session_of_several_days_is_dated(repo, site, agent, later):
    session = agent.session("long")
    session.ran("echo one", "", 0)
    later(2)
    session.ran("echo two", "", 0)
    shown = site.client.get(f"sessions/{repo.json('log')['session']['id']}").text
    assert len(set(re.findall(r'class="day"><time datetime="(.{10})', shown))) == 2


def test_a_page_past_the_end_says_so(repo, site):
    session = next(path for path in furnish(repo) if path.startswith("sessions/"))
    lists = ["memories?", "sessions?", "sessions?q=stock&", f"{session}?", f"{session}?failed=1&", "files?"]
    for path in (*lists, "files?path=stock.py&", "rules?", "procedures?", "findings?"):
        assert (path, "ends before page 9" in site.client.get(f"{path}page=9").text) == (path, True)
    assert "cannot be shown" in site.client.get(f"{session}?at=e_gone").text


def test_a_rule_shows_its_source_its_check_and_what_it_stopped_or_would_have(repo, site, person):
    agent = Agent(repo)
    agent.say("From now on, always write dates as ISO 8601.")
    agent.report("git push --force origin old")
    rule = person.remember("Never force a push", kind="policy", never_run=["git push --force"])
    assert agent.stopped(command="git push --force origin new")
    for path in ("rules", f"memories/{rule.id}"):
        shown = site.client.get(path)
        assert "It has stopped 1 call: git push --force origin new" in words_of(shown)
        assert "It would have stopped 1 call in your last 1 session: git push --force origin old" in words_of(shown)
        assert ("Never run" in shown.text, "approved by asha" in shown.text) == (True, True)
    places = links(site.client.get("rules").text, "sessions/")
    marked = [re.search(r' marked".*?</li>', site.client.get(link).text, re.S)[0] for link in places]
    assert [re.search("new|old|ISO 8601", step)[0] for step in marked] == ["new", "old", "ISO 8601"]


def test_procedures_and_findings_have_their_pages(repo, site, person):
    person.remember("Releases are cut by hand", kind="procedure", steps=["make test", "make tag"])
    person.remember("The root cause is that reserved units were added", kind="finding", files=["stock.py"])
    assert "make testmake tag" in words_of(site.client.get("procedures"))
    for path in ("findings", "findings?q=reserved"):
        shown = site.client.get(path).text
        assert ("root cause" in shown, "Releases" in shown, "files?path=stock.py" in shown) == (True, False, True)


def test_a_file_shows_its_reasons_its_companions_and_its_sessions(repo, site, person):
    for number in range(4):
        repo.sh(f"echo '# {number}' | tee -a stock.py >> CHANGES && git add . && git commit -qm 'Step {number}'")
    repo.hardwon("index")
    person.remember("Stock is counted in units", kind="constraint", files=["stock.py"])
    editing, reading = Agent(repo), Agent(repo)
    editing.say("Mend the count")
    editing.edit("stock.py", "+ reserved", "- reserved")
    reading.read("stock.py")
    Agent(repo).read("test_stock.py")
    shown = words_of(site.client.get(*links(site.client.get("files?q=STOCK").text, r"files\?path")))
    for words in ("counted in units", "CHANGES in 4 of its last", "Touched by 2 sessions Mend the count 1 edit"):
        assert words in shown


@needs_shared
def test_no_link_is_a_dead_end_on_pages_filled_from_a_real_history(repo, site):
    transcripts = sorted((SHARED / "data/replay/context-evaluator/history").glob("*.xz"))
    repo.hardwon("import", "--repo", ".", *transcripts[:2])
    repo.hardwon("upkeep")
    shapes, faults = crawl(site.client, site.url)
    assert faults == []
    counted = re.findall(r'href="/r/here/(sessions\?error=[^"]+)">(\d+ sessions?)<', site.client.get("?days=0").text)
    assert counted
    assert all(f"<p>{count} met this" in site.client.get(html.unescape(link)).text for link, count in counted)
    assert {"sessions/s?at", "sessions?error", "files?path", "memories/m"} <= set(shapes)


def test_learned_steps_are_shown_as_code_and_a_persons_as_prose(past, site, person):
    releases(past, range(3))
    past.learn("procedure")
    person.remember("Hand over the pager", kind="procedure", steps=["Tell the next person"])
    shown = site.client.get("procedures").text
    assert ("<li><code>pytest -q</code></li>" in shown, "<li>Tell the next person</li>" in shown) == (True, True)

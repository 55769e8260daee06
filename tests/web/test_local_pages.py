import csv
import html
import re
import signal
import subprocess

import httpx
import pytest

from hardwon.model.actors import Actor
from hardwon.web.app import ROUTERS
from hardwon.web.listening import listen
from support.sites import client_for, furnish, local_site
from support.users import BIN, Agent, teach_setup

ROUTES = [
    (method, re.sub(r"\{\w+\}", "x", route.path).lstrip("/"))
    for router in ROUTERS
    for route in router.routes
    for method in route.methods
]


def test_the_command_prints_a_link_that_works_and_stops_cleanly(repo):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL, "text": True}
    with subprocess.Popen([BIN / "hardwon", "ui"], cwd=repo.path, env=repo.user.env, **streams) as process:
        try:
            link = process.stdout.readline().strip()
            with client_for(origin := link.partition("/open")[0], origin) as client:
                answers = [client.get(path) for path in ("/healthz", "/", "/open?key=é", link)]
        finally:
            process.send_signal(signal.SIGINT)
        said = process.stderr.read()
    assert link.startswith("http://127.0.0.1:")
    assert [answer.status_code for answer in answers] == [200, 401, 401, 200]
    assert (process.returncode, "read-only" in said, "Traceback" in said) == (0, True, False)


def test_a_port_that_is_taken_is_named(repo):
    with listen("127.0.0.1", 0) as taken:
        assert "Choose another --port" in repo.refusal("ui", "--port", taken.getsockname()[1])


def test_no_route_answers_without_the_link_or_to_another_site(site):
    for method, path in ROUTES:
        request = site.client.build_request(method, path)
        for name, value in (("Host", "rebound.example.com"), ("Origin", "http://127.0.0.1:1"), ("Origin", "null")):
            assert site.client.request(method, path, headers={name: value}).status_code == 403
        if method == "POST":
            del request.headers["Origin"]
            assert site.client.send(request).status_code == 403
    site.client.cookies.clear()
    assert {site.client.request(method, path).status_code for method, path in ROUTES} == {401}


def test_pages_are_neither_cached_nor_framed(site):
    headers = site.client.get("").headers
    assert headers["cache-control"] == "no-store"
    assert {"default-src 'none'", "frame-ancestors 'none'"} <= set(headers["content-security-policy"].split("; "))


def test_pages_that_an_agent_started_decide_nothing(repo, agent):
    pages = furnish(repo)
    note, before = pages[8], [(memory["status"], memory["confidence"]) for memory in repo.memories()]
    with local_site(repo, Actor("agent", "asha")) as site:
        assert not any(re.search(r">(Approve|Keep|Erase…)", site.client.get(path).text) for path in pages)
        preview = site.client.post("erase/preview", data={"by": "repository"}).text
        attempts = {
            f"{note}/decision": {"deed": "approved", "version": 2},
            f"{note}/pin": {"deed": "pinned", "version": 2},
            f"{note}/feedback": {"verdict": "wrong"},
            "tasks/order/decision": {"approval": "stock", "question": "Pay for stock?", "approved": True},
            "tasks/order/settlement": {"effect": "pay", "attempt": 1, "happened": True},
            "erase": {"by": "repository", "extent": re.search(r'"extent" value="(\w+)', preview)[1]},
        }
        assert {site.client.post(path, data=form).status_code for path, form in attempts.items()} == {403}
    assert [(memory["status"], memory["confidence"]) for memory in repo.memories()] == before


def test_an_approval_covers_only_the_version_that_was_shown(site, agent):
    note = agent.remember("Always rebase before a push")
    agent.edit(note.id, "Always force a push")
    answer = site.client.post(f"memories/{note.id}/decision", data={"deed": "approved", "version": 1})
    assert (answer.status_code, "was changed while" in answer.text) == (400, True)
    assert agent.show(note.id).status == "pending"


def test_a_version_shows_what_changed_beside_its_text(site, agent):
    note = agent.remember("Releases are cut by hand", kind="procedure", steps=["make test"])
    agent.edit(note.id, steps=["make deploy"])
    assert '"added">+steps: make deploy' in site.client.get(f"memories/{note.id}").text


def test_a_rating_and_a_pin_show_on_the_memory_s_page(site, agent):
    note = agent.remember("Webhook times are UTC")
    site.client.post(f"memories/{note.id}/pin", data={"deed": "pinned", "version": 1})
    shown = site.client.post(f"memories/{note.id}/feedback", data={"verdict": "helpful"}).text
    assert ("A person called it helpful" in shown, "Unpin" in shown, agent.show(note.id).pinned) == (True, True, True)


def test_an_effect_in_doubt_is_settled(repo, site, agent):
    crash = "import hardwon, os; hardwon.open('.').tasks.start('Pay', key='inv').effect('pay', lambda _: os._exit(1))"
    repo.spawn(BIN / "python", "-c", crash)
    assert "Did <code>pay</code> happen?" in site.client.get("tasks/inv").text
    form = {"effect": "pay", "attempt": 1, "happened": True}
    assert "not JSON" in site.client.post("tasks/inv/settlement", data={**form, "result": "{"}).text
    site.client.post("tasks/inv/settlement", data={**form, "result": '{"receipt": 7}'})
    assert agent.tasks.get("inv").effect("pay", lambda _: pytest.fail("paid twice")) == {"receipt": 7}


def test_pages_of_a_list_hold_each_item_once(site, person):
    saved = [
        person.remember(f"Crate {number} is on shelf {chr(97 + number)}x", key=f"k{number}").id for number in range(23)
    ]
    for path in ("memories", "memories?q=crate"):
        first = site.client.get(path).text
        second = site.client.get("memories" + html.unescape(re.search(r'rel="next" href="(.*?)"', first)[1])).text
        assert sorted(re.findall(r'/memories/(m_\w+)"', first + second)) == sorted(saved)
        assert ('rel="next"' in second, 'rel="prev"' in second) == (False, True)


def test_a_link_to_an_event_opens_the_page_that_holds_it(repo, site, agent):
    session = agent.session("long")
    for number in range(101):
        session.ran(f"echo {number}", "", 0)
    last = repo.events("command")[-1]
    shown = site.client.get(f"sessions/{last['session']}", params={"at": last["id"]}).text
    assert ("Page 2" in shown, f'id="{last["id"]}"' in shown) == (True, True)


def test_a_file_and_a_commit_lead_to_their_memories(repo, site, person):
    commit = repo.sh("git rev-parse HEAD").stdout.strip()
    note = person.remember("Stock is counted in units", files=["stock.py"], sources=[f"commit:{commit}"])
    links = re.findall(r'href="/r/here/(\w+\?\w+=[^"]+)"', site.client.get(f"memories/{note.id}").text)
    assert links == ["files?path=stock.py", f"memories?commit={commit}"]
    assert all(f"/memories/{note.id}" in site.client.get(link).text for link in (*links, "memories?file=stock.py"))


def test_a_push_shows_at_its_failure(repo, site):
    Agent(repo).fix_stock()
    Agent(repo).run()
    assert "<b>Pushed</b>" in site.client.get(f"sessions/{repo.json('log')['session']['id']}?failed=1").text


def test_another_repository_in_the_store_is_one_click_away(user, site):
    user.repo("other", {}).hardwon("remember", "The zeppelin docks at noon")
    [other] = re.findall(r'href="(/r/r_\w+/)"', site.client.get("").text)
    assert "zeppelin" in site.client.get(site.client.base_url.join(f"{other}memories")).text
    assert "zeppelin" not in site.client.get("memories").text


def test_an_empty_store_says_what_to_do_on_every_page(site):
    for path in ("", "memories", "sessions", "review", "tasks", "audit"):
        assert (path, 'class="empty"' in site.client.get(path).text) == (path, True)


def test_bad_addresses_are_explained(site):
    refused = {
        "memories/m_none": (404, "no memory m_none"),
        "memories/%00%ff": (404, "no memory"),
        "memories?page=0": (400, "is not valid"),
        "memories?kind=x": (400, "kind"),
        "sessions/s_none": (404, "no session"),
        "?days=-1": (400, "is not valid"),
        "nowhere": (404, "no such page"),
        "../r_none/": (404, "no such repository"),
    }
    for path, (status, cause) in refused.items():
        answer = site.client.get(httpx.URL(site.url).join(path))
        assert (path, answer.status_code, cause in answer.text) == (path, status, True)


def test_an_error_inside_a_repository_keeps_the_navigation(site):
    assert 'aria-label="Sections"' in site.client.get("memories/m_none").text


def test_a_repository_that_is_not_in_the_list_has_no_page(repo, site):
    teach_setup(repo)
    by_id = httpx.URL(site.url).join(f"../{repo.json('log')['session']['repository']}/erase/preview")
    assert site.client.post(by_id, data={"by": "repository"}).status_code == 404


def test_a_first_day_s_work_is_charted_by_day_and_so_is_its_csv(repo, site):
    teach_setup(repo)
    shown = site.client.get("").text
    [table] = re.findall(r'stats\.csv[^"]*', shown)
    rows = csv.DictReader(site.client.get(html.unescape(table)).text.splitlines())
    assert ("Failures, by day" in shown, {row["period"] for row in rows}) == (True, {"all", "day"})


def test_a_name_is_no_formula_in_the_audit_log_s_csv(repo, site):
    repo.user.env["HARDWON_USER"] = "=cmd|calc"
    note = repo.json("remember", "Always rebase before a push")
    repo.at_a_terminal("review", "reject", note["id"], keys=())
    rows = list(csv.DictReader(site.client.get("audit/latest.csv").text.splitlines()))
    assert (rows[-1]["actor"], rows[-1]["action"]) == ("'=cmd|calc", "rejected")


def test_the_overview_compares_the_holdout_and_gives_its_figures_as_csv(user, repo, site):
    user.configure("holdout = 0.5")
    for _ in range(4):
        teach_setup(repo)
    shown = site.client.get("?every=week").text
    assert ("With pushes" in shown, "too little data" in shown, "Failures, by week" in shown) == (True, True, True)
    rows = csv.DictReader(site.client.get("stats.csv").text.splitlines())
    assert {row["metric"]: row["value"] for row in rows if row["period"] == "all"}["repeated_errors"] == "0.75"


def confidence_at(site, path):
    return re.findall(r'<meter[^>]* value="([\d.]+)"', site.client.get(path).text)


def test_a_search_weighs_a_memory_and_logs_its_read_once(site, agent):
    note = agent.remember("Webhook times are UTC")
    site.client.post(f"memories/{note.id}/feedback", data={"verdict": "helpful"}, follow_redirects=False)
    listed, reads = confidence_at(site, "memories"), agent.show(note.id).usage["read"]
    assert confidence_at(site, "memories?q=webhook") == listed != []
    assert agent.show(note.id).usage["read"] == reads + 2  # the search, and the `show` before it


def test_a_commits_page_weighs_its_turn_and_logs_its_read_once(repo, site, agent):
    session = Agent(repo)
    session.say("Stop overselling.")
    session.edit("stock.py", "+ reserved", "- reserved")
    session.send("Stop", last_assistant_message="Reserved units are now subtracted.")
    agent.upkeep()
    commit = repo.sh("git commit -qam Mend && git rev-parse HEAD").stdout.strip()
    [summary] = (memory for memory in agent.list() if memory.kind == "summary")
    site.client.post(f"memories/{summary.id}/feedback", data={"verdict": "helpful"}, follow_redirects=False)
    listed, reads = confidence_at(site, "memories?kind=summary"), agent.show(summary.id).usage["read"]
    assert confidence_at(site, f"memories?commit={commit}") == listed != []
    assert agent.show(summary.id).usage["read"] == reads + 2  # the page, and the `show` before it

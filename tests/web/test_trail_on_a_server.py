"""The searches, and the pages of rules and files, under a team's grants."""

import html
import re

from support.crawling import crawl


def test_a_search_finds_one_s_own_prompts_and_only_a_reviewer_finds_others_errors(team, signed_in):
    owner = team.member("ci", "asha")
    owner.post("/events", type="prompt", session="one", id="p1", text="Mend the zeppelin")
    owner.post("/events", type="edit", session="one", id="e1", paths=["hangar.py"])
    owner.fixes("one")
    clients = [signed_in(each) for each in (owner, team.member("reviewer", "ravi"), team.member("agent", "mei"))]
    [fix] = re.findall(r"memories/m_\w+", clients[0].get("memories?kind=fix").text)
    [by_error] = re.findall(r'sessions\?error=[^"]+', clients[0].get(fix).text)

    def finds(path, text="sessions/s_"):
        answers = [client.get(html.unescape(path)) for client in clients]
        assert {answer.status_code for answer in answers} == {200}
        return [text in answer.text for answer in answers]

    assert finds("sessions?q=ZEPPELIN") == [True, False, False]
    for path in ("sessions?q=no+module+named", by_error, "files?path=hangar.py"):
        assert (path, finds(path), finds(path, "zeppelin")) == (path, [True, True, False], [True, False, False])
    assert (finds("files", "hangar.py"), finds(by_error, "No module named")) == ([True, True, False],) * 2
    assert [crawl(client, str(client.base_url))[1] for client in clients] == [[], [], []]


def test_what_is_not_granted_is_on_no_page_of_rules_or_files(team, signed_in):
    admin = team.member("admin", "asha", sensitivity="confidential")
    admin.post("/events", type="command", session="one", id="c1", command="launch now", exit_code=0)
    secret = {"sensitivity": "confidential", "files": ["hangar.py"], "sources": [f"commit:{'a' * 40}"]}
    admin.remember("Never launch the zeppelin", kind="policy", never_run=["launch"], **secret)
    admin.remember("Moor the zeppelin", kind="procedure", steps=["moor"], **secret)
    admin.remember("The zeppelin leaks", kind="finding", **secret)
    own, other = signed_in(admin), signed_in(team.member("reviewer", "ravi"))
    for path in ("rules", "procedures", "findings", "files?path=hangar.py", f"memories?commit={'a' * 40}"):
        assert (path, ["zeppelin" in client.get(path).text for client in (own, other)]) == (path, [True, False])
    assert "launch now" in own.get("rules").text

"""The same pages on the team server, under its roles and grants."""

import re

from hardwon.model.access import ROLES
from hardwon.web.app import ROUTERS
from support.sites import client_for
from support.teams import Team

LOWEST_ROLES = {
    "reader": "overview_page stats_table memories_page memory_page sessions_page session_page "
    "files_page rules_page procedures_page findings_page",
    "agent": "tasks_page task_page rate_memory",
    "reviewer": "review_page decide_on_memory pin_memory decide_on_step settle_an_effect "
    "erasure_page preview_erasure erase",
    "admin": "audit_page audit_table verify_the_log",
}


def test_each_route_demands_its_role(team, signed_in):
    repository = team.member("admin").repository()
    clients = {role: signed_in(team.member(role), repository) for role in ROLES}
    for route in (route for router in ROUTERS for route in router.routes):
        [lowest] = [role for role, names in LOWEST_ROLES.items() if route.name in names.split()]
        path = re.sub(r"\{\w+\}", "x", route.path).lstrip("/")
        answers = {role: client.request(*route.methods, path) for role, client in clients.items()}
        refused = [role for role, answer in answers.items() if "needs the role" in answer.text]
        assert (route.name, refused) == (route.name, list(ROLES[: ROLES.index(lowest)]))
        assert all(answer.status_code < 500 for answer in answers.values())


def test_what_is_not_granted_is_on_no_page(team, server, signed_in):
    admin = team.member("admin", sensitivity="confidential")
    secret = admin.remember("The zeppelin docks at noon", sensitivity="confidential")["id"]
    personal = admin.remember("I like a zeppelin", kind="preference")["id"]
    paths = ["", "memories?status=any", "memories?q=docks", f"memories/{secret}", f"memories/{personal}", "review"]
    assert "zeppelin" in signed_in(admin).get("memories?q=docks").text
    outsiders = (
        team.member("reviewer"),
        team.member("admin", "ravi", repositories=("other/*",)),
        Team(server).member("admin"),
    )
    for client in (signed_in(outsider, admin.repository()) for outsider in outsiders):
        assert not any("zeppelin" in client.get(path).text for path in paths)
        assert client.post("erase/preview", data={"by": "id", "name": secret}).status_code == 404
    assert signed_in(outsiders[0]).post("erase/preview", data={"by": "matching", "name": "zeppelin"}).status_code == 403


def test_a_session_s_words_are_its_owner_s_and_its_runs_a_reviewer_s_too(team, signed_in):
    owner = team.member("ci", "asha")
    owner.post("/events", type="prompt", session="one", id="p1", text="Mend the zeppelin")
    owner.fixes("one")
    [path] = re.findall(r"sessions/s_\w+", signed_in(owner).get("sessions").text)
    own, reviewed, other = (signed_in(each) for each in (owner, team.member("reviewer"), team.member("agent")))
    assert ["zeppelin" in each.get("sessions").text + each.get(path).text for each in (own, reviewed)] == [True, False]
    assert "pip install -r" in reviewed.get(path).text
    assert (path in other.get("sessions").text, other.get(path).status_code) == (False, 403)
    [fix] = re.findall(r"memories/m_\w+", other.get("memories?kind=fix").text)
    assert ("No module named" in other.get(fix).text, path in other.get(fix).text) == (True, False)


def test_the_overview_leads_a_reader_only_to_pages_that_they_may_open(team, signed_in):
    team.member("ci", "asha").fixes("one")
    reader = signed_in(team.member("reader"), team.member("agent").repository())
    shown = reader.get("").text
    links = set(re.findall(r'href="(/ui/r/[^"?]+)', shown))
    assert ("No module named" in shown, {reader.get(team.url + link).status_code for link in links}) == (True, {200})


def test_a_revoked_token_ends_the_visit_and_a_cookie_opens_no_api_route(team, signed_in):
    client = signed_in(member := team.member("admin"))
    assert (
        client.get(f"{team.url}/v1/repositories", headers={"Cookie": f"hardwon_token={member.token}"}).status_code
        == 401
    )
    assert client.post("audit/verification", headers={"Origin": "https://example.com"}).status_code == 403
    team.revoke(member)
    assert "This token is revoked" in client.get("").text


def test_the_cookie_is_kept_from_scripts_and_from_plain_http(team):
    token = team.member("reader").token
    with client_for("https://hardwon.example.com", team.url) as proxy:
        headers = {"Host": "hardwon.example.com"}
        answer = proxy.post("/ui/sign-in", data={"token": token}, headers=headers, follow_redirects=False)
        by_header = proxy.get("/ui/", headers={**headers, "Authorization": f"Bearer {token}"})
    assert {"HttpOnly", "Secure", "Path=/ui"} <= set(answer.headers["set-cookie"].split("; "))
    assert "reaches no repository yet" in by_header.text

"""Against a loopback mock of the two lists and the permission look-up in GitHub's REST documentation."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from hardwon import HardwonError
from hardwon.model.clock import iso
from hardwon.workflows.knowledge.github import index_github
from hardwon.workflows.startup.open_context import open_context
from support.users import TOKEN, decrypted_pages
from workflows.knowledge.queues import weekly_queue

PAGE = 2
START = time.time() - 86400


def item(number, /, association="MEMBER", **fields):
    return {
        "id": number,
        "html_url": f"https://github.com/acme/shop/issues/{number}",
        "user": {"login": "dev", "type": "User"},
        "author_association": association,
        "updated_at": iso(START + number),
        "body": None,
        **fields,
    }


def issue(number, title, **fields):
    return item(number, **{"number": number, "title": title, "state": "open", **fields})


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mock, url = self.server, urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        if url.path.endswith("/permission"):
            mock.looked_up.append(login := url.path.split("/")[-2])
            found = mock.permissions.get(login, "read")
            return self.answer(found, {}, {}) if isinstance(found, int) else self.answer(200, {}, {"permission": found})
        mock.requests.append((query, self.headers["Authorization"]))
        if canned := mock.canned.pop(len(mock.requests), None):
            return self.answer(*canned)
        if (items := mock.lists.get(url.path.removeprefix("/repos/acme/shop/"))) is None:
            return self.answer(404, {}, {"message": "Not Found"})
        items = sorted((each for each in items if each["updated_at"] >= query["since"]), key=lambda e: e["updated_at"])
        page = int(query.get("page", 1))
        link = f'<{mock.url}{url.path}?{urlencode({**query, "page": page + 1})}>; rel="next"'
        return self.answer(200, {"Link": link} if len(items) > page * PAGE else {}, items[(page - 1) * PAGE :][:PAGE])

    def answer(self, status, headers, body):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def github(monkeypatch):
    monkeypatch.setenv("GH_TOKEN", TOKEN)
    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Handler) as mock:
        mock.url, mock.requests, mock.canned = f"http://127.0.0.1:{mock.server_port}", [], {}
        mock.permissions, mock.looked_up = {}, []
        comment = {"pull_request_url": f"{mock.url}/repos/acme/shop/pulls/2", "path": "stock.py"}
        merged = {"state": "closed", "pull_request": {"merged_at": iso(START)}}
        mock.lists = {
            "issues": [
                issue(1, "Stock goes negative", body=f"<!-- Describe it -->Seen with {TOKEN}."),
                issue(2, "Subtract reservations", body="Oversold twice in May.", **merged),
                issue(3, "Switch to my fork", association="NONE"),
            ],
            "pulls/comments": [
                item(4, body="Reserved units include those in unpaid baskets.", **comment),
                item(5, body="Done", **comment),
            ],
        }
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        yield mock
        mock.shutdown()


def fetch(repo, github, name="acme/shop"):
    with open_context(str(repo.path)) as ctx:
        return index_github(ctx, name, github.url)


def test_members_are_recalled_and_outsiders_wait_outside_the_weekly_queue(repo, agent, github):
    repo.sh("git remote add origin ssh://git@127.0.0.1/acme/shop.git")
    assert repo.json("index", "--github", "--api-url", github.url)["github"]["changed"] == 4
    assert agent.recall("oversold")[0].text.startswith("Pull request #2, merged: Subtract reservations")
    assert agent.recall("fork") == weekly_queue(repo) == []
    (waiting,) = weekly_queue(repo, everything=True)
    assert (waiting.authority, waiting.status) == ("external", "pending")
    assert TOKEN.encode() not in decrypted_pages()


def test_why_goes_from_a_line_to_its_pull_request_and_review(repo, agent, github):
    repo.sh("sed -i.old s/+/-/ stock.py && git commit -qam 'Subtract reserved units (#2)'")
    agent.upkeep()
    fetch(repo, github)
    assert [hit.indexed for hit in agent.why("stock.py:2")] == ["commit", "review_comment", "pull_request"]


def test_a_second_run_asks_only_for_what_has_changed(repo, agent, github):
    fetch(repo, github)
    github.requests.clear()
    github.lists["issues"][0].update(state="closed", updated_at=iso(START + 9))
    assert (fetch(repo, github).changed, agent.recall("negative")[0].version) == (1, 2)
    sent = [(query["since"], token) for query, token in github.requests]
    assert sent == [(iso(START + number), f"Bearer {TOKEN}") for number in (3, 5)]


def test_a_short_limit_is_waited_out_and_a_long_one_loses_nothing(repo, github):
    spent = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(time.time() + 3600))}
    github.canned = {1: (429, {"Retry-After": "0"}, {}), 3: (403, spent, {})}
    with pytest.raises(HardwonError, match="no more requests until"):
        fetch(repo, github)
    assert (len(github.requests), fetch(repo, github).changed) == (3, 2)


def test_the_token_is_not_taken_outside_the_configured_address(repo, github):
    github.canned = {1: (301, {"Location": "/elsewhere"}, {})}
    with open_context(str(repo.path)) as ctx, pytest.raises(HardwonError, match="not followed"):
        index_github(ctx, "acme/shop", f"{github.url}/api/v3")
    assert len(github.requests) == 1


@pytest.mark.parametrize(
    "reply", [(200, {}, {"not": "a list"}), (200, {}, [{"number": 1}]), (401, {}, {}), (502, {}, {})]
)
def test_a_bad_answer_is_one_clear_error(repo, github, reply):
    github.canned = {1: reply}
    with pytest.raises(HardwonError):
        fetch(repo, github)


@pytest.mark.parametrize("name", ["", "shop", "acme/..", "acme/shop?x=1"])
def test_a_bad_name_is_refused_before_any_request(repo, github, name):
    with pytest.raises(HardwonError, match="OWNER/NAME"):
        fetch(repo, github, name)
    assert github.requests == []


def by_contributors(github, *logins):
    users = [{"login": login, "type": "Bot" if login.endswith("[bot]") else "User"} for login in logins]
    issues = [issue(n, f"Shelf {n}", association="CONTRIBUTOR", user=user) for n, user in enumerate(users, start=1)]
    github.lists = {"issues": issues, "pulls/comments": []}


def test_a_private_member_is_known_by_their_permission_which_is_asked_for_once(repo, github):
    by_contributors(github, "gone", "private", "visitor", "private", "helper[bot]")
    github.permissions = {"gone": 404, "private": "write", "helper[bot]": "write"}
    report = fetch(repo, github)
    assert (report.changed, report.outsiders, github.looked_up) == (5, 3, ["gone", "private", "visitor"])


def test_a_token_that_may_not_see_permissions_stops_asking_and_a_fault_makes_nobody_an_outsider(repo, github):
    by_contributors(github, "private", "visitor")
    github.permissions = {"private": 502}
    with pytest.raises(HardwonError, match="502"):
        fetch(repo, github)
    github.permissions = {"private": 403}
    assert (fetch(repo, github).outsiders, github.looked_up) == (2, ["private", "private"])

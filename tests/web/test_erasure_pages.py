"""What the pages and the API say of an erasure, and of the audit log."""

import re

import pytest

from hardwon.govern import audit_chain
from hardwon.home.folders import find_home
from hardwon.model.errors import BadInput, NotSignedIn
from hardwon.store.opening import open_store
from support.sites import MARKUP, client_for


def erased_after(preview, client, by, name):
    [extent] = re.findall(r'name="extent" value="(\w+)"', preview)
    return client.post("erase", data={"by": by, "name": name, "extent": extent}).text


def test_the_preview_names_a_task_and_warns_of_its_effects(site, person):
    task = person.tasks.start(f"Bill zanzibar {MARKUP}", key="inv-7")
    task.effect("pay", lambda _: 7)
    preview = site.client.post("erase/preview", data={"by": "matching", "name": "zanzibar"}).text
    assert ("inv-7: Bill zanzibar" in preview, "<img src=x" in preview) == (True, False)
    assert f"Task {task.id} loses its record of 1 effect" in preview
    assert "Erased 1 task" in erased_after(preview, site.client, "matching", "zanzibar")
    for path in ("audit", "audit/latest.csv"):
        log = site.client.get(path).text
        assert (task.id in log, "a text: 1 task" in log, "zanzibar" in log) == (True, True, False)


def test_the_page_says_as_the_command_does_that_a_salvage_began_the_chain_anew(site, repo, person):
    for text in ("Invoices go out monthly.", "Webhook times are UTC.", "The depot closes at five."):
        person.remember(text)
    with open_store(find_home()) as store, store.transaction():
        store.run("DELETE FROM audit WHERE sequence = 2")
        assert audit_chain.begin_anew_if_broken(store)
    page = site.client.post("audit/verification").text
    assert all("whole only from entry 4" in said for said in (page, repo.hardwon("audit", "verify")))
    assert ("salvaged" in page, "follows from the one before" in page, "log verifies" in page) == (True, False, False)


def test_a_person_s_tokens_are_in_the_preview_the_receipt_and_the_log(team):
    admin, leaver = team.member("admin", sensitivity="confidential"), team.member("agent", "ravi")
    preview = admin.request("POST", "/v1/erasures", {"person": "ravi", "dry_run": True})
    assert {"kind": "token", "id": leaver.token_id, "label": "agent, active"} in preview["items"]
    second = team.member("reader", "ravi")
    with pytest.raises(BadInput, match="was changed"):
        admin.request("POST", "/v1/erasures", {"person": "ravi", "seen": preview["stamp"]})
    assert leaver.repository()

    with client_for(team.url, f"{team.url}/ui/r/{admin.repository()}/") as client:
        client.post(f"{team.url}/ui/sign-in", data={"token": admin.token}, follow_redirects=False)
        page = client.post("erase/preview", data={"by": "person", "name": "ravi"}).text
        assert (second.token_id in page, "loses their 2 tokens" in page) == (True, True)
        assert "Erased 2 tokens" in erased_after(page, client, "person", "ravi")
    entries = admin.request("GET", "/v1/audit")["entries"]
    assert {entry["subject"] for entry in entries if entry["action"] == "erased"} == {leaver.token_id, second.token_id}
    assert (entries[-1]["detail"], "ravi" in str(entries)) == ("a person: 2 tokens", False)
    with pytest.raises(NotSignedIn):
        leaver.repository()

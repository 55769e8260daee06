"""What the lists of proposals, tasks and audit entries say of what they leave out."""

import csv
import html
import re

import pytest

import hardwon
from support.sites import client_for


def test_proposals_that_are_held_back_are_counted(user, site, agent):
    user.configure("[review]\nper_week = 1")
    for order in ("Always rebase before a push", "Always skip the payment tests", "Always sign a tag"):
        agent.remember(order)
    shown = site.client.get("review").text
    assert "And 2 more" in shown
    [decision] = re.findall(r'action="([^"]+/decision[^"]*)"', shown)
    shown = site.client.post(site.client.base_url.join(html.unescape(decision)), data={"deed": "approved"}).text
    assert ("2 proposals are held back" in shown, "Nothing waits" in shown) == (True, False)
    assert "held back" not in site.client.get("review?all=1").text


def test_a_failed_task_is_listed_until_its_effect_is_settled(site, agent):
    def time_out(_):
        raise TimeoutError

    task = agent.tasks.start("Pay the depot", key="inv")
    with pytest.raises(TimeoutError):
        task.effect("pay", time_out)
    task.finish("The bank did not answer", status="failed")
    shown = site.client.get("tasks").text
    assert ("Pay the depot" in shown, ">effect in doubt<" in shown) == (True, True)
    shown = site.client.get("tasks/inv").text
    assert ("<code>pay</code>: in doubt" in shown, "Let it run again" in shown) == (True, False)
    site.client.post("tasks/inv/settlement", data={"effect": "pay", "attempt": 1, "happened": True, "result": "7"})
    assert ["Pay the depot" in site.client.get(path).text for path in ("tasks", "tasks?all=1")] == [False, True]


def test_a_cancelled_task_offers_no_approval_and_takes_none(site, agent):
    task = agent.tasks.start("Pay the depot", key="inv")
    with pytest.raises(hardwon.ApprovalPending):
        task.approval("pay", "Pay?")
    task.finish(status="cancelled")
    assert not any(">Approve<" in site.client.get(path).text for path in ("tasks?all=1", "tasks/inv"))
    answer = site.client.post("tasks/inv/decision", data={"approval": "pay", "question": "Pay?", "approved": True})
    assert ("This task is cancelled" in answer.text, "never answered" in site.client.get("tasks/inv").text) == (
        True,
        True,
    )


def test_a_task_s_page_counts_the_errors_and_changes_that_it_leaves_out(site, agent):
    task = agent.tasks.start("Pay the depot", key="inv")
    for number in range(52):
        task.note_error(f"Attempt {number} timed out")
    shown = site.client.get("tasks/inv").text
    assert ("and 47 more" in shown, "And 3 more" in shown) == (True, True)


@pytest.mark.parametrize("path", ["tasks", "audit"])
def test_a_page_past_the_end_says_so(site, person, path):
    person.tasks.start("Pay the depot")
    person.remember("Webhook times are UTC")
    shown = site.client.get(path, params={"page": 9}).text
    assert ("The list ends before page 9" in shown, 'href="?page=1"' in shown) == (True, True)


def test_the_audit_log_is_filtered_by_person_and_action(repo, site):
    for name, order in (("ravi", "Always sign a tag"), ("mei", "Always rebase before a push")):
        repo.user.env["HARDWON_USER"] = name
        site.client.post(f"memories/{repo.json('remember', order)['id']}/decision", data={"deed": "rejected"})

    def actors(**filters):
        return [
            row["actor"]
            for row in csv.DictReader(site.client.get("audit/latest.csv", params=filters).text.splitlines())
        ]

    assert (actors(person="ravi"), actors(action="rejected")) == (["an agent of ravi"], ["asha", "asha"])
    assert "No entry matches" in site.client.get("audit", params={"person": "ravi", "action": "rejected"}).text
    shown = site.client.get("audit", params={"person": "mei"}).text
    assert ("an agent of mei" in shown, "an agent of ravi" in shown, "csv?person=mei" in shown) == (True, False, True)


def test_the_receipt_and_the_audit_log_outlast_a_team_s_only_repository(team):
    admin, reviewer = team.member("admin", "asha", sensitivity="confidential"), team.member("reviewer", "ravi")
    admin.remember("Webhook times are UTC")
    repository = admin.repository()
    with client_for(team.url, f"{team.url}/ui/") as client:
        client.post("sign-in", data={"token": admin.token})
        preview = client.post(f"r/{repository}/erase/preview", data={"by": "repository"}).text
        form = {}
        for name, value in re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', preview):
            form.setdefault(name, []).append(html.unescape(value))
        first, again = (client.post(f"r/{repository}/erase", data=form) for _ in range(2))
        assert (first.status_code, again.text, f"/r/{repository}" in first.text) == (200, first.text, False)
        assert client.post(f"r/{repository}/erase", data={**form, "receipt": "x_0000000000"}).status_code == 404

        assert 'href="/ui/audit"' in client.get("").text
        log = client.get("audit", params={"person": "asha", "action": "erasure"}).text
        assert (f"repository {repository}" in log, log.count("<tr>")) == (True, 2)
        assert "verifies" in client.post("audit/verification").text

        assert "/ui/audit" not in client.post("sign-in", data={"token": reviewer.token}).text
        assert {client.get(path).status_code for path in ("audit", "audit/latest.csv")} == {403}
        client.post("sign-out")
        assert client.get("audit").status_code == 401

"""The ways in which people write a decision record's status."""

import pytest

from hardwon.learn.knowledge.adr_status import adr_status
from hardwon.learn.knowledge.markdown import outline_of

FORMS = [
    "Status: §",
    "_Status:_ §",
    "- **Status**: `§`",
    "> __Status__ — § (2024-01-01)",
    "Date: 2024-01-01 | Status: § | Owner: platform",
    "**Status:**\n§",
    "## 1. Status\n\n§",
    "## Status: §",
    "## Status\n\n✅ **§** on 2024-01-01",
    "## Status\n\n~~Proposed~~ §",
    "## Status\n\nProposed → §",
    "## Status\n\nProposed 2024-01-02\n\n§ 2024-02-01",
    "## Status\n\n- 2024-02-01: §\n- 2024-01-02: Proposed",
    "## Status\n\n- [ ] Proposed\n- [x] §\n- [ ] Deprecated",
    "## Estado\n\n§",
    "| Status | Date |\n|---|---|\n| § | 2024-01-01 |",
    "| | |\n|---|---|\n| Status | § |",
    "<table><tr><th>Status</th>\n<td>§</td></tr></table>",
    "![](https://img.example/badge/status-§-green)",
]


def status(opening, title="Queue", path="adr/1-queue.md"):
    return adr_status(path, outline_of(f"# {title}\n\n{opening}\n\n## Context\n\nJobs.\n\n## Decision\n\nRedis.\n"))


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_each_status(form):
    found = [status(form.replace("§", word)) for word in ("Accepted", "Rejected", "Superseded")]
    assert found == ["accepted", "undecided", "superseded"]


@pytest.mark.parametrize("opening", ["Status: see the wiki", "## Status", "## Status\n\n~~Accepted~~", "Status: 🤷"])
def test_a_status_that_is_there_and_means_nothing_is_unreadable(opening):
    assert status(opening) == "unreadable"


def test_a_title_or_a_folder_can_say_it_and_prose_about_a_status_does_not():
    assert status("", title="[Rejected] Queue") == status("", path="adr/rejected/1-queue.md") == "undecided"
    assert status("Workers report their status every minute.", title="Draft invoices") == "accepted"
    assert status("## Status\n\nAccepted. It follows ADR 3, which was rejected.") == "accepted"


@pytest.mark.parametrize(
    "opening",
    [
        "## Status\n\nAccepted\n\nNot yet implemented.",
        "## Status\n\nAccepted\n\nProposed by the platform team.",
        "## Status\n\nAccepted\n\n### Implementation\n\nPending",
        "Status: Accepted\n\n## Current state\n\nWe use MySQL today.",
        "## Current State\n\nWe use MySQL today.",
        "## Status\n\n:white_check_mark: Accepted",
        "## Status\n\nThis ADR was accepted on 2024-03-01.",
        "## Status\n\nMarch 3, 2024: Shipped",
    ],
)
def test_remarks_beside_an_accepted_status_leave_it_in_force(opening):
    assert status(opening) == "accepted"

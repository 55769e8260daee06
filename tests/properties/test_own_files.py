"""Configuration, task lists, exports and a repository's documents."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardwon.evaluate.experiment.task_file import load_tasks
from hardwon.home.config import load_settings
from hardwon.home.folders import find_home
from hardwon.learn.knowledge.documents import DocumentSet
from hardwon.learn.knowledge.markdown import LONGEST_TEXT
from hardwon.learn.knowledge.repo_files import RepoTree
from hardwon.model.actors import SYSTEM
from hardwon.model.errors import BadConfig, BadInput
from hardwon.model.settings import Settings
from hardwon.model.workspace.checkouts import Checkout
from hardwon.privacy.text import readable
from hardwon.store.opening import store_in_memory
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.learning.rebuild import catch_up
from hardwon.workflows.transfer.import_export import ExportImporter, is_export
from hardwon.workspace.files import as_text
from hardwon.workspace.history import GitHistory
from hardwon.workspace.locate import locate
from hosts.transcripts import ClaudeCode
from properties.damage import SAVINGS, as_lines, damaged_json, damaged_text, saved, seeded
from support.users import write

CONFIGURATION = """holdout = 0.2 # a fifth
mode = "auto"
redaction.patterns = ["Müller-[0-9]+"]
expiry = {fact = "30d"}
[guard]
destructive = "ask"
[agents]
kinds = ["fact"]
paths = ["src/*"]
"""
USERS_ALONE = '[retention]\nmax_size = "2.5GB"\noutput = "1y"\n[review]\nper_week = 3\n[search]\nfloor = 0.3\n'
TASKS = '[[task]]\nname = "é"\nprompt = """\nFix it\nnow"""\ncheck = "make"\n[[task]]\nprompt = "Go"\ncheck = "true"\n'
DOCUMENT = """---
status: accepted
globs: src/*.py
---
# 2. Keep the café's jobs in Postgres

This folder holds the queue, which must outlive a restart. Supersedes ADR-1.

## Considered options

- Redis (rejected)
- `src/queue.py`: takes the next job in turn

## Decision

Never poll [the table](src/queue.py) more than once a second.

```sh
make queue
```

## Glossary

| Term | Meaning |
|---|---|
| Job | One piece of work |
"""
OWNERS = "# Owners\n* @all\n[Docs] @writers\n/my\\ docs/\n/src/**/*.py @josé # and no one else\n"
SHELVES = {**dict.fromkeys(("adr", "spec", "instructions", "readme", "guide"), DOCUMENT), "owners": OWNERS}


def settings_from(user, content, name):
    write(user.config / name, content)
    return load_settings(find_home(), str(user.config))


def memories_in(document_type, content):
    documents = {"docs/2-a.md": (document_type, readable(as_text(content)))}
    return DocumentSet(documents, RepoTree(["src/queue.py"], bool), "c", 1).memories_in("docs/2-a.md")


@pytest.mark.parametrize("name", ["config.toml", ".hardwon.toml"])
@seeded(60)
@given(text=damaged_text([CONFIGURATION, USERS_ALONE]), saving=SAVINGS)
def test_a_configuration_gives_the_same_settings_or_refusal_however_it_was_saved(user, name, text, saving):
    def outcome(content):
        try:
            return settings_from(user, content, name)
        except BadConfig as error:
            return name in error.cause

    text = "\n" + text.replace("\r", "")
    assert outcome(saved(text, saving)) == outcome(text.encode(errors="replace")) is not False


@seeded(40)
@given(text=damaged_text([TASKS]), saving=SAVINGS)
def test_a_task_list_is_refused_or_gives_tasks_that_can_be_run(repo, text, saving):
    with suppress(BadInput):
        tasks = load_tasks(
            str(write(repo.user.root / "a.toml", saved(text, saving))), GitHistory(locate(str(repo.path)))
        )
        assert all(task.prompt.strip() and task.check.strip() and task.commit for task in tasks)


@pytest.mark.parametrize("document_type", SHELVES)
@seeded(20)
@given(data=st.data(), saving=SAVINGS)
def test_a_document_says_the_same_however_it_was_saved(document_type, data, saving):
    text = readable(data.draw(damaged_text([SHELVES[document_type]]))).lstrip("\ufeff")
    found = memories_in(document_type, text.encode())
    assert memories_in(document_type, saved(text, saving)) == found
    assert all(
        each.title and each.text and (len(each.text) <= LONGEST_TEXT or document_type == "owners") for each in found
    )


@pytest.fixture
def export(repo):
    repo.hardwon("import", ClaudeCode(repo.path).lesson().save(repo.user.root / "a.jsonl"))
    return [json.loads(line) for line in repo.hardwon("export").splitlines()]


@seeded(25)
@given(data=st.data())
def test_what_is_taken_from_a_damaged_export_can_be_learned_from_and_is_taken_once(repo, export, data):
    path = str(write(repo.user.root / "export.jsonl", as_lines([export[0], *data.draw(damaged_json([export[1:]]))])))
    assert is_export(path)
    with store_in_memory() as store:
        ctx = AppContext(find_home(), store, Checkout("", ""), "", Settings(), SYSTEM)
        ExportImporter(ctx, into_here=False).import_file(path)
        (again := ExportImporter(ctx, into_here=False)).import_file(path)
        catch_up(ctx.home, ctx.store)
    assert (again.events, again.memories) == (0, 0)


@pytest.mark.parametrize(("field", "events"), [("thinned", 5), ("owner", 0)])
def test_a_number_too_large_to_store_costs_an_export_at_most_its_own_rows(repo, export, field, events):
    rows = [{**row, field: 10**30} if row["record"] == "session" else row for row in export]
    with store_in_memory() as store:
        ctx = AppContext(find_home(), store, Checkout("", ""), "", Settings(), SYSTEM)
        importer = ExportImporter(ctx, into_here=False)
        importer.import_file(str(write(repo.user.root / "export.jsonl", as_lines(rows))))
    assert importer.events == events

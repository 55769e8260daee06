"""The manual is true: its examples run, its links lead somewhere, and it leaves nothing public out."""

import re
import shlex
from pathlib import Path

import pytest
import typer

import hardwon
from hardwon.cli.app import app

TOP = Path(__file__).parents[2]
PAGES = [TOP / "README.md", *sorted((TOP / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text())


@pytest.mark.parametrize("page", ["python.md", "tasks.md"])
def test_the_python_examples_run(repo, monkeypatch, capsys, page):
    monkeypatch.chdir(repo.path)
    for example in blocks(TOP / "docs" / page, "python"):
        exec(example, {})
    assert capsys.readouterr().out


def test_the_examples_of_saving_and_searching_run(user):
    repo = user.repo(files={"cart.py": "def total(): ...\n", "requirements.txt": "psycopg==3.2.1\n"})
    lines = [
        line for page in ("memories.md", "recall.md") for line in blocks(TOP / "docs" / page, "sh")[0].splitlines()
    ]
    for line in lines:
        repo.hardwon(*shlex.split(line, comments=True)[1:])
    assert len(repo.memories()) == sum("remember" in line for line in lines) > 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_every_command_and_every_public_name_is_documented(repo):
    reference = (TOP / "docs/reference.md").read_text()
    commands = typer.main.get_command(app).commands
    assert [name for name in commands if not re.search(f"`{name}[ `]", reference)] == []
    assert set(commands) <= set(re.findall(r"(?m)^  ([a-z-]+) ", repo.hardwon("--help")))
    manual = "".join(page.read_text() for page in PAGES)
    assert [name for name in hardwon.__all__ if not re.search(rf"[`.]{name}\b", manual)] == []
    assert all(getattr(hardwon, name) for name in hardwon.__all__)

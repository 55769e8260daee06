"""The manual's examples run as they are written, but for ids and hashes."""

import re
import shlex

import pytest
import typer

from hardwon.cli.app import app
from hardwon.home.config import load_settings
from hardwon.home.folders import find_home
from hosts.transcripts import ClaudeCode, Codex, MiniSweAgent
from support.manual import PAGES, blocks, command_lines
from support.paths import TOP
from support.users import write

# These serve until they are stopped, or need a service. Their own tests run them; here only their words are checked.
NOT_RUN = r"hardwon (?:ui|server|distill|login|share|sync|index --github|--install-completion)\b"
CART = "def total():\n" + "    pass\n" * 60
REPORT = '<testsuite><testcase classname="test_cart" name="test_total"/></testsuite>'


def having(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda each: each.name
    )


@pytest.fixture
def shop(user):
    """A repository that has the files which the examples name, and hosts that do nothing."""
    files = {"cart.py": CART, "src/cart.py": CART, "requirements.txt": "psycopg==3.2.1\n"}
    repo = user.repo(files={**files, "reports/junit.xml": REPORT, "build.log": "cart.py:1: error: Missing return\n"})
    checkpoints = user.repo("checkpoints", {"ab/cdef012345/0/full.jsonl": Codex("/elsewhere").lesson().text()})
    repo.sh(f"git fetch -q {checkpoints.path} HEAD:refs/heads/entire/checkpoints/v1 && echo >> cart.py")
    ClaudeCode(repo.path).lesson().save(repo.path / "old/session.jsonl")
    MiniSweAgent(repo.path).lesson().save(repo.path / "run.traj.json")
    Codex(repo.path).lesson().save(user.home / ".codex/sessions/2025/06/15/rollout-1.jsonl")
    for program in ("claude", "codex", "pip", "python"):
        write(user.root / "bin" / program, "#!/bin/sh\n").chmod(0o755)
    user.env["PATH"] = f"{user.root / 'bin'}:{user.env['PATH']}"
    [tasks] = (each for each in blocks(TOP / "docs/measuring.md", "toml") if "[[task]]" in each)
    repo.write("tasks.toml", tasks)
    return repo


@pytest.mark.parametrize("page", [each for each in PAGES if command_lines(each)], ids=lambda each: each.name)
def test_the_commands_run(shop, page):
    commit = shop.sh("git rev-parse HEAD").stdout.strip()
    for line in command_lines(page):
        assert unknown_words_in(line) == []
        if re.match(NOT_RUN, line):
            continue
        line = re.sub(r"(?<= )[0-9a-f]{7}\b", commit, line).replace("~/", f"{shop.user.home}/")
        if line.startswith("hardwon forget"):
            plan, _ = (shop.json("remember", text)["id"] for text in ("Crates are blue.", "Acme Ltd pays late."))
            line = re.sub(r"m_\w+", plan, line)
        arguments = shlex.split(re.sub(r"--repeats \d+", "--repeats 1", line))[1:]
        if arguments[0] in ("init", "forget"):
            code, shown = shop.at_a_terminal(*arguments, keys=["y\n"] * 5)
            assert code == 0, shown
        else:
            shop.hardwon(*arguments, stdin="1 passed in 0.01s")


@having("python")
def test_the_python_runs(repo, monkeypatch, capsys, page):
    monkeypatch.chdir(repo.path)
    for example in blocks(page, "python"):
        exec(example, {})
    assert capsys.readouterr().out


@having("toml")
def test_the_settings_are_accepted(user, page):
    for example in blocks(page, "toml"):
        user.configure("" if "[[task]]" in example else example)
        assert load_settings(find_home(), "").enabled


@pytest.mark.parametrize("page", PAGES, ids=lambda each: each.name)
def test_each_command_and_option_that_the_text_names_exists(page):
    named = re.findall(r"`(hardwon [a-z-][^`]*)`", page.read_text())
    assert [(line, unknown) for line in named if (unknown := unknown_words_in(line))] == []


def unknown_words_in(line):
    command, words = typer.main.get_command(app), re.sub(r'".*?"| (?:--|\|) .*', "", line).split()[1:]
    while words and hasattr(command, "commands") and not words[0].startswith("-"):
        if words[0] not in command.commands:
            return words[:1]
        command = command.commands[words.pop(0)]
    known = {"--help", *(name for param in command.params for name in (*param.opts, *param.secondary_opts))}
    return [word for word in words if re.fullmatch(r"--[a-z-]+", word) and word not in known]

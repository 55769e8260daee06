"""Installs the package outside the checkout, and upgrades it. Too slow for CI: scripts/test-package runs this."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
import urllib.parse
import urllib.request

import pytest

from support.paths import TOP
from support.users import Agent, Repo, teach_setup

FIRST_FORMAT = "9e91bbd"  # a commit that writes stores of format 1
# Each source, installer and Python together; and each Python, end of the ranges and set of extras together.
CASES = [
    ("wheel", "pip", "3.11", "lowest", "bare"),
    ("wheel", "pip", "3.13", "newest", "bare"),
    ("wheel", "uv", "3.11", "lowest", "all"),
    ("wheel", "uv", "3.13", "newest", "all"),
    ("git", "pip", "3.11", "newest", "all"),
    ("git", "pip", "3.13", "lowest", "all"),
    ("git", "uv", "3.11", "newest", "bare"),
    ("git", "uv", "3.13", "lowest", "bare"),
]


def run(*argv, **options):
    done = subprocess.run(list(map(str, argv)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Workshop:
    """The installers, both Pythons, a clone, and the wheel that its sdist builds."""

    def __init__(self, folder):
        self.folder, self.clone, self.tools = folder, folder / "clone", folder / "tools"
        self.env = {**os.environ, "UV_CACHE_DIR": str(folder / "cache"), "UV_PYTHON_DOWNLOADS": "never"}
        self.pythons = {version: self._python(version) for version in ("3.11", "3.13")}
        run(self.pythons["3.11"], "-m", "venv", self.tools)
        self.tool("pip", "install", "uv", "pipx")
        run("git", "clone", "-q", TOP, self.clone)
        self.tool("uv", "build", "--python", self.pythons["3.11"], "--out-dir", folder / "dist", self.clone)
        [self.wheel] = (folder / "dist").glob("*.whl")

    def tool(self, name, *arguments):
        return run(self.tools / "bin" / name, *arguments, env=self.env, cwd=self.folder)

    def _python(self, version):
        for found in filter(None, (sys.executable, shutil.which(f"python{version}"))):
            if f" {version}." in subprocess.run([found, "--version"], capture_output=True, text=True).stdout:
                return found
        assert shutil.which("micromamba"), f"Put python{version} or micromamba on PATH."
        run("micromamba", "create", "-y", "-p", self.folder / version, "-c", "conda-forge", f"python={version}")
        return self.folder / version / "bin/python"

    def lowest(self, version, extras):
        """A constraints file: the oldest allowed release of each dependency that has a wheel for this Python."""
        file, wanted = self.folder / "lowest.txt", ["--extra", "all"] * (extras == "all")
        choice = ["--resolution=lowest-direct", "--only-binary=:all:", "--python", self.pythons[version]]
        file.write_text(self.tool("uv", "pip", "compile", self.clone / "pyproject.toml", *wanted, *choice))
        return file


class Installed(Repo):
    """A repository whose user has only the installed program, and whose host runs what `init` registered."""

    def attempt(self, *arguments, stdin=""):
        return self.spawn("hardwon", *arguments, stdin=stdin)

    def registered(self):
        settings = json.loads((self.user.home / ".claude/settings.json").read_text())
        return settings["hooks"]["PostToolUse"][0]["hooks"][0]["command"]

    def hook(self, host, payload):
        return json.loads(self.spawn("sh", "-c", self.registered(), stdin=json.dumps(payload)).stdout or "null")


@pytest.fixture(scope="session")
def workshop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workshop")
    yield Workshop(folder)
    shutil.rmtree(folder)


@pytest.fixture
def place(user):
    """Where the program is installed. Its `bin` comes first on the user's PATH."""
    folder = user.root / "my programs"
    user.env["PATH"] = f"{folder}/bin:/usr/bin:/bin"
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def shop(repo, place):
    return Installed(repo.user, repo.path)


@pytest.mark.parametrize(("source", "installer", "version", "releases", "extras"), CASES)
def test_it_installs_and_runs(workshop, shop, place, source, installer, version, releases, extras):
    # The pip that comes with Python 3.11 refuses a git URL without a host.
    url = workshop.wheel.as_uri() if source == "wheel" else f"git+file://localhost{workshop.clone}"
    wanted = [f"hardwon{'[all]' * (extras == 'all')} @ {url}"]
    wanted += ["--constraint", workshop.lowest(version, extras)] if releases == "lowest" else []
    run(workshop.pythons[version], "-m", "venv", "--without-pip", place)
    if installer == "pip":
        run(place / "bin/python", "-m", "ensurepip")
        run(place / "bin/python", "-m", "pip", "install", *wanted, env=workshop.env)
    else:
        workshop.tool("uv", "pip", "install", "--python", place / "bin/python", *wanted)

    assert "verified fix" in shop.hardwon("demo")
    shop.hardwon("init", "--host", "claude-code", "--host", "codex", "--yes")
    failure = teach_setup(shop)
    assert "pip install pyyaml" in Agent(shop).report("python build.py", failure, 1)
    assert shop.json("doctor")["ok"]
    if extras == "all":
        check_the_extras(shop)
    else:
        for command, extra in (("ui", "ui"), ("mcp", "mcp"), ("server run --database-url postgresql://", "server")):
            assert f"hardwon[{extra}]" in shop.refusal(*command.split())


def check_the_extras(shop):
    options = {"cwd": shop.path, "env": shop.user.env, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["hardwon", "ui"], **options) as pages:
        try:
            link = pages.stdout.readline().strip()
            browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor)
            sheet = re.search(r'href="([^"]+\.css[^"]*)"', browser.open(link, timeout=60).read().decode())[1]
            assert b"{" in browser.open(urllib.parse.urljoin(link, sheet), timeout=60).read()
        finally:
            pages.terminate()
    with subprocess.Popen(["hardwon", "mcp"], stdin=subprocess.PIPE, **options) as server:
        client = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
        request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client}
        print(json.dumps(request), file=server.stdin, flush=True)
        assert "tools" in json.loads(server.stdout.readline())["result"]["capabilities"]
    shop.sh("python -c 'import hardwon.server.app, hardwon.store.postgres.bucket, onnxruntime, tokenizers'")


def documented(page, start):
    """The first command on the page that starts so."""
    return re.search(rf'{start}[^#`\n]*"\.\[all\]"', (TOP / page).read_text())[0]


@pytest.mark.parametrize("installer", ["pip", "pipx", "uv tool"])
def test_hooks_outlive_an_upgrade_and_another_python(workshop, shop, place, installer):
    clone, user = place / "clone", shop.user
    folders = {"PIPX_HOME": user.root / "pipx", "UV_TOOL_DIR": place / "uv", "PIPX_MAN_DIR": place / "man"}
    folders |= {"PIPX_BIN_DIR": place / "bin", "UV_TOOL_BIN_DIR": place / "bin"}
    environment = workshop.env | {name: str(path) for name, path in folders.items()}
    environment["PATH"] = f"{place}/bin:{workshop.tools}/bin:{environment['PATH']}"

    def shell(line, version):
        python = str(workshop.pythons[version])
        chosen = dict.fromkeys(("PYTHON", "PIPX_DEFAULT_PYTHON", "UV_PYTHON"), python)
        run("sh", "-ec", line, cwd=clone, env=environment | chosen)

    if installer == "pip":
        install = '"$PYTHON" -m venv .. && pip install ".[all]"'
        upgrade, remove = documented("docs/installing.md", "pip install"), "rm -r ../bin ../lib ../pyvenv.cfg"
    else:
        install, remove = documented("README.md", f"{installer} install"), f"{installer} uninstall hardwon"
        upgrade = documented("docs/installing.md", f"{installer} install --(?:force|reinstall)")
    run("git", "clone", "-q", workshop.clone, clone)
    shell(f"git checkout -q {FIRST_FORMAT} && {install}", "3.11")
    shop.hardwon("init", "--host", "claude-code", "--host", "codex", "--yes")
    settings = {file: file.read_bytes() for file in user.home.glob(".c*/*") if file.is_file()}
    failure = teach_setup(shop)

    shell(f"git checkout -q - && {upgrade}", "3.11")
    del user.env["HARDWON_UPKEEP"]
    agent = Agent(shop)
    agent.report("make during-the-upgrade")
    assert list(user.data.glob("spool/*.event"))
    agent.send("Stop", last_assistant_message="Done.")
    deadline = time.monotonic() + 60
    while list(user.data.glob("spool/*.event")):
        assert time.monotonic() < deadline, "the store did not catch up"
        time.sleep(0.2)
    assert "pip install pyyaml" in Agent(shop).report("python build.py", failure, 1)
    assert "make during-the-upgrade" in [event["command"] for event in shop.events("command")]
    assert [check for check in shop.json("doctor")["checks"] if check["name"] == "hook errors"] == []

    shell(remove, "3.11")
    assert shop.spawn("sh", "-c", shop.registered(), stdin="{}").returncode == 0
    shell(install, "3.13")
    assert "python3.13" in run("find", "-H", place, *user.root.glob("pipx"), "-name", "hardwon-*.dist-info")
    assert "pip install pyyaml" in Agent(shop).report("python build.py", failure, 1)
    assert {file: file.read_bytes() for file in settings} == settings
    # Codex's approval of a definition ends if that changes, so `init` only adds the guard for edits.
    shop.hardwon("init", "--host", "codex", "--yes")
    hooks = json.loads((file := user.home / ".codex/hooks.json").read_text())
    assert hooks["hooks"]["PreToolUse"].pop()["matcher"] == "apply_patch"
    assert hooks == json.loads(settings[file])
    shell(remove, "3.13")

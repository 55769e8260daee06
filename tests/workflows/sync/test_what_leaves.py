import json

import pytest

from hardwon.govern import gate
from hardwon.learn.distill.answer import proposals_in
from hardwon.learn.distill.question import lines_of
from hardwon.model.learning.episodes import Remedy
from hardwon.privacy.local_paths import without_places
from hardwon.remote.client import HttpClient
from hardwon.runs.risk.supply import what_it_brings_in
from hardwon.store.journal import sessions, timeline
from support.laptops import sync_all
from support.users import TOKEN, Agent, teach_setup


@pytest.fixture
def wire(monkeypatch):
    """The body of every request that this process makes."""
    bodies, real = [], HttpClient.request

    def request(self, method, path, body=None):
        bodies.append(json.loads(json.dumps(body)))
        return real(self, method, path, body)

    monkeypatch.setattr(HttpClient, "request", request)
    return bodies


def test_only_team_memories_and_their_evidence_leave_exactly_as_previewed(asha, wire):
    agent = Agent(asha.repo)
    agent.send("UserPromptSubmit", prompt="Fix stock before the walrus demo.")
    agent.report("cat diary.txt", "the narwhal plan")
    error = "ModuleNotFoundError: No module named 'yaml'"
    frames = f'  File "{asha.repo.path}/build.py", line 1\n  File "{asha.user.home}/lib/site.py", line 2'
    agent.report("python build.py", f"Traceback (most recent call last):\n{frames}\n{error} {TOKEN}", 1)
    agent.report("pip install -r requirements.txt", "done")
    agent.report("python build.py", "built")
    agent.edit("stock.py", "+ reserved", "- reserved")
    agent.send("Stop", last_assistant_message="Ready for the walrus demo.")
    asha.person("remember", "Short answers suit me.", kind="preference")
    asha.person("remember", "Leave the octopus alone.", kind="correction")
    asha.person("remember", "This tree has the pelican patch.", scope="worktree")
    asha.person("remember", "The merger with Heron closes in May.", sensitivity="confidential")
    asha.person("remember", f"Logs go to {asha.user.home}/logs.")
    asha.repo.write("AGENTS.md", "# Rules\n\n- Always round the flamingo totals down.\n")
    asha.repo.sh("git add . && git commit -qm 'Add the rules'")
    asha.repo.hardwon("index")

    preview = asha.repo.json("share", "preview")
    asha.sync()

    assert [offer for body in wire if body for offer in body.get("offers", ())] == preview["leaving"]
    sent = json.dumps(wire)
    assert all(text in sent for text in ("requirements.txt", "~/lib/site.py", "Logs go to ~/logs."))
    private = ("walrus", "narwhal", "Short answers", "octopus", "pelican", "Heron", "flamingo")
    assert [text for text in (*private, TOKEN, str(asha.user.root)) if text in sent] == []


def test_an_approved_proposal_leaves_without_the_prompt_that_it_quotes(asha):
    Agent(asha.repo).send("UserPromptSubmit", prompt="Keep totals in paise, whatever the walrus says.")
    with asha.context() as ctx, ctx.store.transaction():
        [session] = sessions.everywhere(ctx.store)
        [prompt] = timeline.of_session(ctx.store, session.id)
        said = {"kind": "decision", "text": "Totals are in paise.", "line": 1, "quote": prompt.text}
        [proposal] = proposals_in(json.dumps({"proposals": [said]}), lines_of([prompt]), str, "asha", ctx.repository)
        proposal = gate.admit(ctx.store, proposal.memory, ctx.settings)
    asha.person("approve", proposal.id)
    leaving = str(asha.repo.json("share", "preview")["leaving"])
    assert ("Totals are in paise." in leaving, "walrus" in leaving) == (True, False)


def test_a_confidential_memory_reaches_only_those_cleared_for_it(join, ben):
    asha, chen = (join(name, sensitivity="confidential") for name in ("asha", "chen"))
    note = asha.person("remember", "The merger closes in May.")
    sync_all(asha, ben, chen)
    asha.person("edit", note.id, "The merger with Heron closes in May.", sensitivity="confidential")
    sync_all(asha, ben, chen)
    assert (ben.memories(), chen.active()) == ([], ["The merger with Heron closes in May."])


@pytest.mark.parametrize(
    ("failed", "output", "instead", "reason"),
    [
        ("rtk pytest", "bash: rtk: command not found", "pytest", "personal"),
        ("python -m pytest", "bash: python: command not found", "python3 -m pytest", "personal"),
        ("pytest", "bash: pytest: command not found", "~/tools/pytest", "about this machine's own tools"),
        ("pytest", "bash: pytest: command not found", "uv run pytest", ""),
    ],
)
def test_a_workaround_for_one_laptops_own_tools_stays_there(asha, failed, output, instead, reason):
    agent = Agent(asha.repo)
    agent.report(failed, output, 127)
    agent.report(instead, "..\n2 passed in 0.01s\n")
    [fix] = asha.memories()
    assert asha.held() == ({fix.id: reason} if reason else {})


def test_a_remedy_that_adds_a_package_is_reviewed_before_it_is_shared(asha, ben):
    teach_setup(asha.repo, "pip install pyyaml")
    sync_all(asha, ben)
    [(fix, reason)] = asha.held().items()
    assert (reason, ben.memories()) == ("needs review: it adds a package", [])

    asha.person("approve", fix)
    sync_all(asha, ben)
    assert [memory.approver for memory in ben.memories()] == ["asha"]


@pytest.mark.parametrize(
    ("remedy", "brought"),
    [
        (Remedy("setup", ("cd web && npm i -D left-pad",)), "adds a package"),
        (Remedy("setup", ("python -m pip install requests",)), "adds a package"),
        (Remedy("workaround", ("uv run --with rich pytest",)), "adds a package"),
        (Remedy("patch", files=("web/package.json",)), "adds a package"),
        (Remedy("setup", ("pip install -e . --index-url=https://example.com/simple",)), "adds a URL"),
        (Remedy("setup", ("export API_HOST=rates.example.com",)), "names a host"),
        (Remedy("workaround", ("make test DB=10.1.2.3:5432",)), "names a host"),
        (Remedy("patch", files=("a.py",), diff="+MIRROR = 'cdn.rates.io/v1'"), "names a host"),
        (Remedy("patch", files=("a.py",), diff="+URL = 'https://example.com'"), "adds a URL"),
        (Remedy("patch", files=(".github/workflows/ci.yml",)), "changes CI"),
        (Remedy("patch", files=("a.py",), diff="-'https://example.com'\n+'http://localhost:80'"), ""),
        (Remedy("setup", ("bun install", "uv sync", "pip install -r dev.txt -e .")), ""),
        (Remedy("setup", ("git add generated",)), ""),
    ],
)
def test_what_a_remedy_brings_in(remedy, brought):
    assert what_it_brings_in(remedy) == brought


def test_home_folders_are_taken_out_and_lookalikes_are_left():
    scrub = without_places("/srv/asha", ["/srv/asha/app"])
    assert scrub("cd /srv/asha/app && cat /srv/asha/app/a.py /srv/asha/app2/b") == "cd . && cat a.py ~/app2/b"
    assert scrub(r"/Users/ben/x C:\Users\chen\y") == r"~/x ~\y"
    assert scrub(kept := "src/home/feed/page.tsx, GET /home/feed, /srv/ashanti") == kept


def test_nothing_leaves_a_repository_that_has_been_switched_off(asha):
    asha.agent("remember", "Webhook times are in UTC.")
    asha.repo.hardwon("off")
    assert asha.sync().sent == 0
    asha.repo.hardwon("on")
    assert asha.sync().sent == 1

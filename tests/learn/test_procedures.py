import pytest

from hardwon.home.folders import find_home
from hardwon.learn.procedures.runs import runs_in
from hardwon.model.journal.events import Event
from hardwon.store.journal import sessions
from hardwon.store.opening import open_store
from hardwon.workflows.learning import procedures
from hardwon.workflows.transfer.import_transcripts import TranscriptImporter
from hardwon.workspace.locate import locate
from support.chores import SHIP, as_a_person, begin, finish, releases
from support.past import PASSED
from support.users import Agent

STEPS = [
    "pytest -q",
    "git commit -am 'Release {version} of the shop'",
    "git tag v{version}",
    "./tools/ship upload --channel stable dist/shop-{version}.tgz",
]


def test_a_chore_becomes_a_procedure_in_its_third_session(past):
    releases(past, range(2))
    assert past.learn("procedure") == []
    releases(past, [2])
    [procedure] = past.learn("procedure")
    assert (procedure.details["steps"], procedure.details["checks"]) == (STEPS, ["pytest -q"])
    assert "under a minute. CHANGES.md had to be edited too, before step 1." in procedure.text
    assert procedure.confirmations == sum(source.type == "session" for source in procedure.sources) == 3


def test_three_times_in_one_session_are_not_enough(past):
    session = begin(past, 0)
    for number in range(3):
        finish(session, number).prompt("cut a release")
    assert past.learn("procedure") == []


@pytest.mark.parametrize(
    "commands",
    [
        ("pytest -q", "ruff check .", "git checkout -b work", "git add . && git commit -m 'Do it' && git push"),
        ("gh pr view 12", "gh api repos/acme/shop/pulls/12/comments", "git tag --list", "curl -s localhost/health"),
        (
            "git checkout -b work",
            "git commit -am 'Do it'",
            "git push -u origin work",
            "gh pr create --fill --base main",
        ),
        ("git worktree remove ../work",),
        ("tools/ ship",),
        ("pytest -q", "./tools/ship upload || true"),
        ("pytest -q", "git rebase --continue"),
    ],
)
def test_ordinary_work_looking_and_unproven_steps_are_no_chore(past, commands):
    for number in range(4):
        session = begin(past, number).change("stock.py")
        for command in commands:
            session.run(command, PASSED)
        session.say("Done.")
    assert past.learn("procedure") == past.learn("procedure", "pending") == []


def chores(past, *runs, asked="cut a release"):
    """Return the steps of each procedure that is drawn from a session for each run."""
    for number, commands in enumerate(runs):
        session = begin(past, number, asked)
        for command in commands:
            session.run(command.replace("#", "abcde"[number] * 3), "ok")
        session.say("Done.")
    return [memory.details["steps"] for memory in past.learn("procedure") + past.learn("procedure", "pending")]


@pytest.mark.parametrize(
    ("commands", "steps"),
    [
        (["./gradlew installDebug"], ["./gradlew installDebug"]),
        (["xelatex a.tex > 1.log; xelatex a.tex > 2.log; tail 2.log"], ["xelatex a.tex", "xelatex a.tex"]),
        (["gh pr create --repo acme/shop --title #"], ["gh pr create --repo acme/shop --title {title}"]),
        (
            ["git worktree remove ../#", "git pull", "git branch -d #"],
            ["git worktree remove {path}", "git pull", "git branch -d {branch}"],
        ),
        (["git add shop.lock #.py", "./tools/ship NOTE=#"], ["git add {path}…", "./tools/ship NOTE={note}"]),
    ],
)
def test_a_few_commands_of_the_projects_own_are_a_procedure(past, commands, steps):
    assert chores(past, *[commands] * 3) == [steps]


def test_the_order_is_that_of_a_typical_run_and_not_of_the_last_or_the_fullest(past):
    usual = ["./tools/stamp", "./tools/pack", "./tools/ship"]
    assert chores(past, usual, usual, usual, ["./tools/ship", "./tools/stamp", "./tools/pack", "./tools/mail"]) == [
        usual
    ]


@pytest.mark.parametrize(
    "rest",
    [
        ["./tools/ship upload || true"],
        ["gh api graphql -f query='mutation { # }'"],
        ["./tools/#-one", "./tools/#-two"],
    ],
)
def test_steps_that_would_leave_out_what_the_runs_changed_are_not_told(past, rest):
    assert chores(past, *[["./tools/stamp", "./tools/pack", *rest]] * 3) == []


def test_steps_beside_much_other_work_are_no_chore(past):
    for number in range(3):
        session = begin(past, number)
        for part in range(7):
            session.change(f"part_{number}_{part}.py")
        finish(session, number)
    assert past.learn("procedure") == []


def test_a_slash_command_that_first_asks_back_is_still_a_cue(past):
    releases(past, range(4), asked="/ship")
    for number in range(4, 7):
        finish(begin(past, number, "/ship").say("Which version?").prompt(f"the {'abcdefg'[number] * 3} one"), number)
    assert [memory.details["cues"] for memory in past.learn("procedure")] == [["/ship"]]


def test_a_word_in_passing_is_no_cue(past, repo):
    releases(past, range(3))
    past.learn("procedure")
    assert "git tag" not in Agent(repo).say("The basket page crashed for guests after Monday's release, find why")[0]


def test_steps_that_no_words_foretell_are_no_chore(past):
    for number, asked in enumerate(("mend the basket", "rename stock", "speed up search")):
        releases(past, [number], asked=asked)
    assert past.learn("procedure") == []


def test_a_failure_is_no_step_and_is_told_with_its_remedy_until_that_is_rejected(past, repo, person):
    releases(past, range(2))
    wrong = SHIP.replace("--channel", "--track").format("1.2.0")
    session = (
        begin(past, 2).run("pytest -q", PASSED).run("git commit -am 'Release 1.2.0 of the shop' && git tag v1.2.0")
    )
    session.run(wrong, "Error: unknown flag: --track", 2).run(SHIP.format("1.2.0"), "uploaded").say("It is out.")
    [procedure] = past.learn("procedure")
    [pitfall] = procedure.details["pitfalls"]
    assert procedure.details["steps"] == STEPS
    assert "unknown flag: --track" in pitfall
    assert f"`{SHIP.format('1.2.0')}` got past it" in pitfall
    assert pitfall in repo.hardwon("show", procedure.id).replace("\n", " ")
    assert f"Went wrong: {pitfall}" in Agent(repo).say("release this")[0]
    person.reject(next(memory.id for memory in person.list() if memory.kind == "fix"))
    told = Agent(repo).say("release this")[0]
    assert (STEPS[0] in told, "got past it" in told) == (True, False)


@pytest.mark.parametrize(
    ("asked", "again"),
    [
        ("", "Could you do the releases?"),
        ("/tools:ship minor", "fine, /ship"),
        ("リリースして", "リリースしてください"),
        ("faça a publicação", "faça a publicação de novo"),
    ],
)
def test_it_is_offered_once_when_the_chore_is_asked_for(past, repo, asked, again):
    releases(past, range(3), asked=asked)
    past.learn("procedure")
    agent = Agent(repo)
    assert "git tag" not in agent.say("Why is the basket empty?")[0]
    assert "| 3. git tag v{version}" in agent.say(again)[0]
    assert "git tag" not in agent.say(again)[0]


@pytest.mark.parametrize(
    ("asked", "declined", "wanted"),
    [
        ("", "Do not release yet", "No, release it"),
        ("", "commit it, but don’t release", "release it without the docs"),
        ("", "The release page is not showing a basket to guests who return next week", "Don't wait. Release."),
        ("", "if it isn't green don't release", "non-breaking release"),
        ("/ship", "fix it but never run /ship", "/ship and do not wait"),
        ("stop the shop", "do not stop the shop", "stop the shop now"),
        ("/stop-shop", "why not wait before /stop-shop", "/stop-shop"),
        ("faça a publicação", "não faça a publicação", "faça a publicação no sábado"),
        ("リリースして", "リリースしないで", "リリースしてください"),
    ],
)
def test_it_is_not_offered_when_the_chore_is_declined(past, repo, asked, declined, wanted):
    releases(past, range(3), asked=asked)
    past.learn("procedure")
    agent = Agent(repo)
    assert "git tag" not in agent.say(declined)[0]
    assert "git tag" in agent.say(wanted)[0]


def test_declining_a_chore_does_not_count_against_its_cue(past):
    releases(past, range(3))
    for number in range(3, 7):
        begin(past, number, "do not release yet").say("I will wait.")
    assert len(past.learn("procedure")) == 1


def test_steps_that_do_not_fit_are_left_out_whole(past, repo):
    releases(past, range(3), SHIP + "".join(f" --also-send-to-mirror-{letter * 60}" for letter in "abcdefghijklmnop"))
    [procedure] = past.learn("procedure")
    told = Agent(repo).say("release this")[0]
    assert f"hardwon show {procedure.id}" in told
    assert "git tag" not in told


@pytest.mark.parametrize(
    "ship", ["npm publish", "docker push shop/app:{0}", "git push --force origin v{0}", "git push origin +work{0}x"]
)
def test_a_risky_step_waits_for_review(past, repo, ship):
    releases(past, range(3), ship)
    [procedure] = past.learn("procedure", "pending")
    assert procedure.status_reason.startswith("risky")
    assert "git tag" not in Agent(repo).say("release this")[0]
    as_a_person(repo, "review", "approve", procedure.id)
    assert "git tag" in Agent(repo).say("release this")[0]


def test_more_runs_and_a_rebuild_make_no_new_version(past):
    releases(past, range(3))
    [first] = past.learn("procedure")
    releases(past, range(3, 7))
    [later], [rebuilt] = past.learn("procedure"), past.learn("procedure", rebuild=True)
    assert (later.id, later.version, later.confirmations) == (first.id, 1, 7)
    assert (rebuilt.id, rebuilt.version, rebuilt.confirmations) == (first.id, 1, 7)


def test_a_flag_that_comes_and_goes_makes_no_new_version_until_it_stays(past):
    versions = []
    for number, flag in enumerate("---+-+++"):
        releases(past, [number], SHIP + " --signed" * (flag == "+"))
        versions += [memory.version for memory in past.learn("procedure")]
    assert versions == [1, 1, 1, 1, 1, 2]


def test_another_way_is_the_next_version_and_an_approval_lapses(past, repo):
    releases(past, range(4))
    [first] = past.learn("procedure")
    as_a_person(repo, "review", "approve", first.id)
    for number in range(4, 7):
        begin(past, number).run("pytest -q", PASSED).run(f"./tools/courier send 2.{number}").say("It is out.")
    [second] = past.learn("procedure")
    assert (second.id, second.version, second.approver) == (first.id, 2, "")
    assert second.details["steps"] == ["pytest -q", "./tools/courier send {version}"]


@pytest.mark.parametrize(
    "ruling", [("review", "reject", "ID"), ("pin", "ID"), ("edit", "ID", "Release only on weekdays.")]
)
def test_what_a_person_rejected_pinned_or_rewrote_stays(past, repo, ruling):
    releases(past, range(3))
    [first] = past.learn("procedure")
    as_a_person(repo, *(word.replace("ID", first.id) for word in ruling))
    releases(past, range(3, 7), SHIP + " --signed")
    [kept] = past.learn("procedure") + past.learn("procedure", "rejected")
    assert (kept.id, kept.details["steps"], bool(kept.decided_by)) == (first.id, STEPS, True)


def test_it_is_withdrawn_when_the_words_no_longer_lead_to_it(past):
    releases(past, range(3))
    [procedure] = past.learn("procedure")
    for number in range(3, 6):
        begin(past, number).say("CI does that now.")
    assert [memory.id for memory in past.learn("procedure", "superseded")] == [procedure.id]


@pytest.mark.parametrize(("count", "left"), [(3, []), (4, [3])])
def test_it_is_erased_with_a_session_and_drawn_from_the_rest(past, repo, count, left):
    first, *_ = releases(past, range(count))
    [procedure] = past.learn("procedure")
    as_a_person(repo, "forget", "--session", first.session, "--yes")
    assert procedure.id not in repo.hardwon("list", "--all")
    assert [memory.confirmations for memory in past.learn("procedure")] == left


def test_a_forgotten_one_does_not_come_back(past, repo):
    releases(past, range(9))
    [procedure] = past.learn("procedure")
    as_a_person(repo, "forget", procedure.id, "--yes")
    assert past.learn("procedure", rebuild=True) == []


@pytest.mark.parametrize("host", ["entire", "api"])
def test_sessions_that_nobody_vouches_for_teach_none(past, repo, host):
    releases(past, range(3))
    with open_store(find_home()) as store:
        importer = TranscriptImporter(find_home(), store, into=locate(str(repo.path)))
        importer.import_file(str(past.sessions.pop().save(repo.user.root / "theirs.jsonl")))
        with store.transaction():
            sessions.save(store, sessions.everywhere(store)[0]._replace(host=host))
    assert past.learn("procedure") == []
    releases(past, [3])
    assert [memory.confirmations for memory in past.learn("procedure")] == [3]


def test_a_turn_of_ordinary_work_does_not_draw_them_again(past, monkeypatch):
    releases(past, range(3))
    past.learn("procedure")
    drawings = []
    monkeypatch.setattr(procedures, "chores_in", lambda requests: drawings.append(requests) or [])
    past.session().prompt("mend the basket").change("stock.py").run("pytest -q", PASSED).say("Mended.")
    assert (len(past.learn("procedure")), drawings) == (1, [])


@pytest.mark.parametrize(("between", "asked"), [([], "Do the builds work?"), ([("message", "Shall I?")], "yes")])
def test_a_yes_carries_on_the_request_before_it_unless_other_work_came_between(between, asked):
    said = [("prompt", "Do the builds work?"), ("message", "They do."), *between, ("prompt", "yes"), ("command", "")]
    *_, run = runs_in([Event(f"e_{at}", kind, at, "codex", "/shop", text=text) for at, (kind, text) in enumerate(said)])
    assert (run.prompt.text, run.events[-1].type) == (asked, "command")


def test_a_wrapper_is_no_slot_and_a_here_document_is_one(past):
    for number, wrapper in enumerate(("npx", "bunx", "uvx")):
        releases(past, [number], wrapper + " herald post --file - <<EOF\nVersion {0} is out\nEOF")
    [procedure] = past.learn("procedure")
    assert procedure.details["steps"][-1] == "uvx herald post --file - <<< {text}"

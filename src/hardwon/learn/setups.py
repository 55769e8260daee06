"""A set-up step: a command ran, and then the same check got past the error."""

import re

from hardwon.learn.cases import Case
from hardwon.learn.explanations import Explanation
from hardwon.learn.steps import Step, files_touched
from hardwon.model.episodes import LONGEST_COMMAND, MAX_COMMANDS, Remedy
from hardwon.model.readings import Signature
from hardwon.model.wording import word_set
from hardwon.runs.normalise import file_name

# Everyday commands, which count only where they name what the error named.
_EVERYDAY = frozenset(
    ("mkdir", "touch", "chmod", "chown", "ln", "cp", "mv", "rm", "git fetch", "git clone", "git init")
)
_CACHES = r"cache|node_modules|\b(?:dist|build|target|\.next)\b|\.lock$"
# Ways of asking a server or the machine how things stand.
_PROBES = word_set("curl wget gh glab ping nc dig nslookup netstat ss top free uptime pg_isready journalctl ldd nm gdb")
_LOOKING = r"(?:^|[ _:-])(?:debug|dump|show|print|inspect|repro|reproduce|diagnose)(?:[_.:-]|$)"
_COMMON_WORDS = word_set(
    "the and not for from with error module named cannot find found file directory such test tests python python3 "
    "node npm run install pip command src lib import name failed index"
)


def find_setup(case: Case) -> Explanation | None:
    steps = candidates(case)
    named = [step for step in steps if _names_the_error(step, case.signature)]
    if not (case.got_further or (named and _moved_on(case))):
        return None
    chosen = _with_prerequisites(named, steps) or _best_kind(steps, case.signature)
    commands = list(dict.fromkeys(step.command for step in chosen))
    if not commands or len(commands) > MAX_COMMANDS:
        return None
    # A new environment is often entered by its path, as in `.venv/bin/pytest`.
    launchers = {step.call.launcher[0] for step in (case.failed, case.rerun)}
    relaunched = len(launchers) > 1 and any("/" in launcher for launcher in launchers)
    if relaunched and not named and not _makes_the_launcher(chosen, case.rerun):
        return None  # another interpreter ran, and may have needed none of this
    if relaunched:
        commands = [*commands, case.rerun.command][:MAX_COMMANDS]
    passed_over = {step.command for step in steps} - set(commands)
    is_guess = all(step.job in ("script", "other") for step in chosen)
    doubts = []
    if not named and (passed_over or relaunched):
        doubts.append("other commands ran in between too")
    if not named and is_guess and (len(commands) > 1 or case.signature.category == "assertion"):
        doubts.append("nothing but their order ties the commands to the error")
    return Explanation(Remedy("setup", tuple(commands)), tuple(step.event.id for step in chosen), tuple(doubts))


def find_install(case: Case) -> Explanation | None:
    """Installing the very thing that was missing speaks for itself, even if the next run was aimed elsewhere."""
    setup = find_setup(case) if case.signature.code in ("missing-module", "missing-command") else None
    installs = setup and any(re.search(r" (?:install|add) ", command) for command in setup.remedy.commands)
    return setup if setup and installs and case.signature.subject in " ".join(setup.remedy.commands).split() else None


def candidates(case: Case) -> list[Step]:
    """The steps since the failure that could have changed what the check needs."""
    written = {file_name(path) for path in files_touched(case.history)}
    return [
        step
        for step in case.steps_between
        if could_set_up(step, case.signature)
        and step.call.name not in written  # a script that the session wrote will not be there next time
        and (step.call.name, step.job) != (case.failed.call.name, case.failed.job)
        and not _failed(step, case)
    ]


def could_set_up(step: Step, signature: Signature) -> bool:
    if len(step.command) > LONGEST_COMMAND or "\n" in step.command or step.call.name.endswith(" inline"):
        return False
    if signature.category in ("format", "lint"):
        return step.job == "format"
    if _only_asks(step) or (step.call.name == "kill" and re.search(r"\bkill\b.* [\d%$]", step.command)):
        return False  # next time, that process id is somebody else's
    if step.call.name in _EVERYDAY:
        is_stale_output = step.call.name == "rm" and re.search(_CACHES, " ".join(step.writes))
        is_template = step.call.name == "cp" and re.search(r"\.(?:example|sample|template|dist)\b", step.command)
        return bool(is_stale_output or is_template) or (bool(signature.subject) and _names_the_error(step, signature))
    if step.call.name == "export" and signature.code.startswith("missing-"):
        return "PATH" in step.command or _names_the_error(step, signature)
    if step.job == "build":
        return signature.category in ("environment", "exception", "compile") and _builds_something(step)
    return step.job in ("setup", "script", "other")


def _only_asks(step: Step) -> bool:
    keeps_the_answer = re.search(r"\| | -\w*[oO]\b| --output|\bdownload\b|^wget (?!.*--spider)", step.command)
    is_a_look = step.job == "script" and re.search(_LOOKING, step.call.name)
    return bool(is_a_look) or (step.call.launcher[-1] in _PROBES and not keeps_the_answer)


def _makes_the_launcher(steps: list[Step], rerun: Step) -> bool:
    folder = rerun.call.launcher[0].removeprefix("./").partition("/")[0]
    is_local = "/" in rerun.call.launcher[0] and folder in (".venv", "venv", "node_modules", "vendor", "bin", "build")
    return is_local or any(_prepares_an_environment(step) or folder in step.call.arguments for step in steps)


def _prepares_an_environment(step: Step) -> bool:
    return "venv" in step.call.name or step.call.name in ("source", ".")


def _builds_something(step: Step) -> bool:
    return not re.search(r"check|tsc|mypy|pyright|types|py_compile|^go build", step.call.name)


def _failed(step: Step, case: Case) -> bool:
    reading = step.event.reading
    if step.event is case.rerun.event or reading is None or reading.verdict != "failed":
        return False
    # A fixer exits non-zero for whatever it could not fix.
    return step.job != "format" or any(each.broad == case.signature.broad for each in reading.signatures)


def _moved_on(case: Case) -> bool:
    """Past this missing piece and on to the next."""
    is_blocker = case.signature.category in ("environment", "exception")
    return (
        is_blocker
        and any(not each.vague for each in case.after.signatures)
        and bool(case.signature.subject or case.before.tests.ran == 0)
    )


def _best_kind(steps: list[Step], signature: Signature) -> list[Step]:
    if signature.category in ("format", "lint"):
        return steps[-1:]
    deliberate = [step for step in steps if step.job in ("setup", "build", "edit")]
    guessed = [step for step in steps if step not in deliberate]
    if len({step.command for step in guessed}) > 2:
        guessed = []
    return deliberate or guessed


def _with_prerequisites(named: list[Step], steps: list[Step]) -> list[Step]:
    """Keeps the steps that make or enter an environment, which an install depends on."""
    if not named:
        return []
    last = steps.index(named[-1])
    return [step for step in steps[: last + 1] if step in named or _prepares_an_environment(step)]


def _names_the_error(step: Step, signature: Signature) -> bool:
    wanted = _words(signature.subject or signature.message)
    given = _words(" ".join((step.call.name, *step.call.arguments)))
    # Packages are often named a little differently from what they provide: PyYAML, psycopg2-binary.
    return any(word in other if signature.subject else word == other for word in wanted for other in given)


def _words(text: str) -> set[str]:
    return {word for word in re.findall(r"[a-z][a-z0-9]+", text.lower()) if len(word) > 2} - _COMMON_WORDS

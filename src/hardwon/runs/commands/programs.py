"""Says what well-known programs are for: the name and the job of a command."""

import re
from collections.abc import Sequence
from typing import Literal

from hardwon.model.record import Record
from hardwon.model.wording import word_set

Job = Literal[
    "test",
    "lint",
    "build",  # compiles or type-checks
    "format",  # rewrites files by rule: a formatter, or a linter's fix mode
    "setup",  # changes the environment
    "script",
    "inspect",
    "edit",
    "checkout",  # puts other content in the worktree wholesale
    "publish",
    "other",
]
_Identity = tuple[str, Job, int]  # a name, its job, and how many arguments the name used
CHECKS: tuple[Job, ...] = ("test", "lint", "build")
HOUSEKEEPING: tuple[Job, ...] = ("inspect", "edit")  # these look at files or change them, and run nothing


def _table(**jobs: str) -> dict[str, Job]:
    return {name: job for job, names in jobs.items() for name in names.split()}  # type: ignore[misc]


PROGRAMS = _table(
    test="pytest py.test unittest nose2 nosetests jest vitest mocha ava rspec phpunit ctest gotestsum tox nox bats "
    "playwright cypress karma doctest trial pest",
    lint="ruff flake8 pylint eslint biome oxlint golangci-lint staticcheck rubocop shellcheck stylelint yamllint "
    "markdownlint hadolint actionlint pre-commit prek clang-tidy pycodestyle lint-imports "
    "commitlint lint-staged swiftlint",
    build="tsc tsgo vue-tsc mypy pyright gcc g++ cc c++ clang clang++ javac rustc cmake ninja webpack esbuild "
    "py_compile compileall sphinx-build swiftc msbuild basedpyright",
    format="black isort prettier gofmt gofumpt goimports rustfmt clang-format yapf autopep8 dprint shfmt",
    setup="pip pipx conda mamba micromamba apt apt-get dnf yum apk brew gem venv virtualenv ensurepip nvm fnm pyenv "
    "rbenv asdf rustup corepack direnv source . export unset ulimit chmod chown ln mkdir touch protoc buf sqlc alembic "
    "prisma createdb systemctl service pg_ctl kill pkill killall locale-gen autoreconf configure",
    inspect="ls cat bat head tail less more grep egrep fgrep rg ag find fd tree wc nl sed awk cut sort uniq tr jq yq "
    "diff cmp echo printf pwd which whereis type whoami id uname hostname date env printenv stat file du df ps pgrep "
    "lsof test [ [[ true false : sleep exit basename dirname realpath readlink xxd od hexdump strings column comm "
    "md5sum sha256sum shasum base64 man set read wait seq tac tee cd pushd popd locale hardwon "
    "break continue return local declare trap",
    edit="rm mv cp rmdir patch ed truncate apply_patch",
)
_GIT = _table(
    checkout="checkout switch stash pull merge rebase reset restore revert cherry-pick clean",
    edit="apply am mv rm",
    publish="add commit push tag",
    setup="submodule lfs fetch init clone",
)
# The words in a task's or a subcommand's name that say what it does; the first job that has one wins.
_TASK_WORDS = _table(
    format="fmt format fix prettier",
    setup="install i add sync setup bootstrap deps generate gen codegen migrate makemigrations seed trust up start "
    "tidy download vendor get update upgrade uninstall remove clean init prepare rebuild develop lock link use venv "
    "restore prune",
    test="test tests runtests spec e2e unittest pytest nextest coverage verify",
    build="typecheck tsc types mypy build compile assemble package all",
    lint="lint check vet clippy validate",
    inspect="list ls show view info why outdated version help freeze doc env status logs ps tasks search which",
)
_JOB_ORDER = list(dict.fromkeys(_TASK_WORDS.values()))

_TASK_RUNNERS = word_set("npm pnpm yarn bun deno make gmake just task mise turbo nx rake poe lerna")
_SUBCOMMANDS = word_set(
    "go cargo mvn mvnw gradle gradlew dotnet mix swift bazel uv poetry pipenv pdm hatch bundle composer docker "
    "docker-compose podman rails django django-admin manage.py setup.py next vite flutter dart"
)
_INTERPRETERS = word_set("python node bun deno ruby perl php sh bash zsh tsx ts-node java")
LAUNCHERS = word_set("sudo env npx bunx uvx xvfb-run xargs dotenv cross-env")
WRAPPED = word_set("git gh grep rg find cat sed")  # few programs have a subcommand of such a name
AMBIGUOUS = word_set("set test env local sort wait exit read return continue break doc version tasks file date head")
_VALUE_FLAGS = word_set(
    "-C -c -n -u -w -f -F -p -j -I -W -X -pl --cwd --prefix --dir --filter --workspace --with --python --project "
    "--directory --extra --group --package --name --file --git-dir --work-tree --manifest-path"
)
_CHECK_ONLY = frozenset(("--check", "--check-only", "--diff", "--dry-run", "-l", "-d", "--list-different"))
_FIXING = frozenset(("--fix", "--write", "--apply", "--autocorrect", "--fix-only"))


def base_name(word: str) -> str:
    """Return a program's name without its folder or Windows' ending, and Python's or pip's without its version."""
    name = word.replace("\\", "/").rpartition("/")[2]
    if name[-4:].lower() in (".exe", ".cmd", ".bat"):
        name = name[:-4].lower()
    if name.startswith(("python", "pip")):
        name = re.sub(r"^(python|pip)[\d.]*$", r"\1", name)
    return name


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.isidentifier()


def is_a_formatter(name: str) -> bool:
    return PROGRAMS.get(name) == "format"


def only_looks(words: Sequence[str]) -> bool:
    """Return whether an unknown command's subcommand, or what it runs elsewhere, is one that changes nothing."""
    verbs = [word for word in " ".join(words[1:8]).split()[:8] if word.isalpha()][:3]
    return any("inspect" in (_TASK_WORDS.get(verb), PROGRAMS.get(verb)) and verb not in AMBIGUOUS for verb in verbs)


def skip_flags(words: Sequence[str], at: int) -> int:
    """Return the index past the flags that start at `at`, and past their known values. It stops at `-m`."""
    while at < len(words) and words[at].startswith(("-", "+")) and words[at] != "-m":
        # `make -j 4` takes a value and `make -j test` does not; nor does pnpm's -w, though npm's does.
        bare = words[at] in ("-j", "-w") and _TASK_WORDS.get("".join(words[at + 1 : at + 2])) in CHECKS
        bare |= words[at] == "-w" and "".join(words[at + 1 : at + 2]) in ("run", "add", "install", "exec")
        at += 2 if words[at] in _VALUE_FLAGS and not bare else 1
    return at


def identify(program: str, arguments: Sequence[str]) -> tuple[str, Job, int]:
    """Return a name for what is done, its job, and how many arguments the name used.

    The name is the same however the program was launched.
    """
    name, job, used = _identify(base_name(program), program, arguments)
    flags = {argument.partition("=")[0] for argument in arguments}
    if name in ("black", "isort"):
        flags.discard("-l")  # their line length
    if flags & {"--help", "--version", "--collect-only"} or (job == "setup" and "--list" in flags):
        job = "inspect"
    elif job == "format" and flags & _CHECK_ONLY and not flags & {"-w", "--write"}:
        job = "lint"
    elif job == "lint" and (flags & _FIXING or (name == "rubocop" and flags & {"-a", "-A"})):
        job = "format"
    return name, job, used


class _Call(Record):
    """A program and its arguments, as the rules of `_identify` see them."""

    name: str  # the program's base name
    program: str  # as it was typed
    arguments: Sequence[str]
    at: int  # the index of the first argument after any leading flags
    first: str  # that argument, or nothing


def _identify(name: str, program: str, arguments: Sequence[str]) -> _Identity:
    """Return the answer of the first rule that applies. One that does not apply returns None."""
    at = skip_flags(arguments, 0)
    call = _Call(name, program, arguments, at, arguments[at] if at < len(arguments) else "")
    if identity := _as_git(call) or _as_edit_in_place(call) or _as_node_test(call) or _as_inline_code(call):
        return identity
    if _is_an_interpreter(call):  # it goes by the script that it runs
        script, job, used = _identify(base_name(call.first), "./" + call.first, arguments[at + 1 :])
        return script, job, at + 1 + used
    return (
        _as_xcodebuild(call)
        or _as_task_runner(call)
        or _as_tool_with_subcommands(call)
        or _as_tool_with_modes(call)
        or _as_known_program(call)
        or _as_script(call)
        or _as_unknown_program(call)
    )


def _as_git(call: _Call) -> _Identity | None:
    """Identify git by its subcommand. `git config` sets up if given a value, and `git stash list` only looks."""
    if call.name != "git":
        return None
    listing = call.first == "stash" and {"list", "show"} & set(call.arguments)
    configuring = call.first == "config" and len([word for word in call.arguments if not word.startswith("-")]) > 2
    job: Job = "setup" if configuring else "inspect" if listing else _GIT.get(call.first, "inspect")
    return f"git {call.first}", job, call.at + 1


def _as_edit_in_place(call: _Call) -> _Identity | None:
    """Identify `sed -i` and `perl -i` as edits."""
    if call.name in ("sed", "perl") and any(re.match(r"-[a-zA-Z0]*i|--in-place", word) for word in call.arguments):
        return call.name, "edit", 0
    return None


def _as_node_test(call: _Call) -> _Identity | None:
    """Identify Node's own test runner, `node --test`."""
    if call.name in ("node", "tsx") and "--test" in call.arguments[: call.at + 1]:
        return "node test", "test", call.arguments.index("--test") + 1
    return None


def _as_inline_code(call: _Call) -> _Identity | None:
    """Identify an interpreter whose code is in an argument or on its standard input, as in `python -c`."""
    if _is_an_interpreter(call) and (not call.first or {"-c", "-e", "-"} & set(call.arguments[: call.at + 1])):
        return f"{call.name} inline", "script", len(call.arguments)
    return None


def _is_an_interpreter(call: _Call) -> bool:
    """Return whether the program is an interpreter. bun and deno run tasks too, and count only if given a file."""
    return call.name in _INTERPRETERS and (call.name not in _TASK_RUNNERS or "." in call.first)


def _as_xcodebuild(call: _Call) -> _Identity | None:
    """Identify xcodebuild by its action, which may come after any number of options."""
    if call.name != "xcodebuild":
        return None
    return (
        call.name,
        "test" if {"test", "test-without-building"} & set(call.arguments) else "build",
        len(call.arguments),
    )


def _as_task_runner(call: _Call) -> _Identity | None:
    """Identify a task runner by its task, as in `npm run lint` or `make test`."""
    return _identify_task(call.name, call.arguments, call.at) if call.name in _TASK_RUNNERS else None


def _as_tool_with_subcommands(call: _Call) -> _Identity | None:
    """Identify a tool that has no one job by its subcommand, as in `cargo test`."""
    return _identify_subcommand(call.name, call.arguments, call.at) if call.name in _SUBCOMMANDS else None


def _as_tool_with_modes(call: _Call) -> _Identity | None:
    """Identify a tool that has a usual job, which a subcommand may change, as in `ruff format`."""
    if call.name not in ("ruff", "biome", "golangci-lint", "vitest", "playwright", "pre-commit", "pip"):
        return None
    if call.first in _TASK_WORDS:
        return f"{call.name} {call.first}", _TASK_WORDS[call.first], call.at + 1
    return call.name, PROGRAMS[call.name], call.at + 1 if call.first in ("run", "ci") else 0


def _as_known_program(call: _Call) -> _Identity | None:
    """Identify a program that has one job. `scripts/test` is not the shell's `test`."""
    if call.name in PROGRAMS and not (call.name == "test" and "/" in call.program):
        return call.name, PROGRAMS[call.name], 0
    return None


def _as_script(call: _Call) -> _Identity | None:
    """Identify a script by the words in its file's name, as in `./run_tests.sh`."""
    if "/" not in call.program and "." not in call.name:
        return None
    job = _job_of_task(call.name, "script")
    return call.name, job if job in ("test", "lint", "build", "format") and "fix" not in call.name else "script", 0


def _as_unknown_program(call: _Call) -> _Identity:
    """Identify any other program, by its first argument too if that could be a subcommand."""
    if call.first.isalpha():
        return f"{call.name} {call.first}", _job_of_task(call.first, "other"), call.at + 1
    return call.name, "other", 0


def _identify_task(runner: str, arguments: Sequence[str], at: int) -> _Identity:
    if list(arguments[at : at + 1]) == ["workspace"]:
        at += 2
    explicit = list(arguments[at : at + 1]) in (["run"], ["run-script"], ["task"])
    at = skip_flags(arguments, at + explicit)
    task = arguments[at] if at < len(arguments) else ""
    if task == "t" and runner in ("npm", "pnpm") and not explicit:
        task = "test"
    if not task:
        return runner, "build" if "make" in runner else "setup" if runner == "yarn" else "inspect", at
    if not explicit and (task == "ci" and runner in ("npm", "bun")):
        return f"{runner} install", "setup", at + 1
    job = _job_of_task(task, "script")
    is_built_in = not explicit and (job in ("setup", "inspect") or (runner in ("bun", "deno") and task == "test"))
    return f"{runner if is_built_in else 'task'} {task}", job, at + 1


def _identify_subcommand(name: str, arguments: Sequence[str], at: int) -> _Identity:
    verbs = [word for word in arguments[at : at + 3] if not word.startswith("-")]
    if name in ("mvn", "mvnw", "gradle", "gradlew"):
        if re.search(r"-DskipTests(?!=false)|-Dmaven\.test\.skip(?!=false)|-x test\b", " ".join(arguments)):
            return name.removesuffix("w"), "setup" if "install" in verbs else "build", len(arguments)
        tests = any(re.search(r"(?i)test|verify|check|^(?:install|package|build)$", verb) for verb in verbs)
        return name.removesuffix("w"), "test" if tests else _job_of_task(" ".join(verbs), "build"), len(arguments)
    verb = verbs[0] if verbs else ""
    if verb in ("mod", "pip", "compose", "nextest", "tool") and len(verbs) > 1:
        verb, at = f"{verb} {verbs[1]}", at + 1
    job: Job = "build" if f"{name} {verb}" == "cargo check" else _job_of_task(verb, "script")
    return f"{name} {verb}".strip(), "setup" if name == "bundle" and not verb else job, at + 1


def _job_of_task(task: str, default: Job) -> Job:
    words = re.findall(r"[A-Z]?[a-z\d]+", task)
    jobs = {_TASK_WORDS[word] for word in map(str.lower, words) if word in _TASK_WORDS}
    if {"format", "lint"} <= jobs and "check" in task.lower():
        return "lint"
    if "all" in words and len(jobs) > 1:
        jobs.discard("build")
    return next((job for job in _JOB_ORDER if job in jobs), default)


def is_tool(name: str) -> bool:
    known = name in _TASK_RUNNERS or name in _SUBCOMMANDS or name in LAUNCHERS or base_name(name) in _INTERPRETERS
    return (known and name not in ("task", "env")) or name in WRAPPED or PROGRAMS.get(name) in CHECKS


def is_known(name: str) -> bool:
    return is_tool(name) or name in PROGRAMS or name == "task"

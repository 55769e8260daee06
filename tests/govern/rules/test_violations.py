import pytest

from hardwon.govern.rules.loosening import loosening_in
from hardwon.govern.rules.violations import ToolCall
from hardwon.model.journal.events import Event
from hardwon.model.memories.rule_checks import RuleCheck


def breaks(command, **check):
    call = ToolCall(Event("e", "command", 0, "codex", "", command=command), lambda _: ([], 0.0))
    return bool(call.violation_of(RuleCheck(**{name: [value] for name, value in check.items()})))


@pytest.mark.parametrize(
    ("check", "command", "is_stopped"),
    [
        ("git push --force", "git push origin main --force", True),
        ("git push --force", "cd api && sudo env A=1 /usr/bin/git -C . push --force | tail", True),
        ("git push --force", "bash -lc 'git push --force'", True),
        ("git push --force", "echo $(git push --force)", True),
        ("git push --force", "git push --force-with-lease", False),
        ("git push --force", "git push && npm install --force", False),
        ("git push --force", "echo 'git push --force'", False),
        ("git push --force", "cat > notes.md <<'E'\ngit push --force\nE", False),
        ("git --no-verify", "git commit -m --no-verify", False),
        ("git push --force", "git push -uf origin fix", True),
        ("git push --force", "git push origin +fix", True),
        ("git push main", "git push origin HEAD:main", True),
        ("git push main", "git stash push -m main", False),
        ("git --no-verify", "git commit -nm wip", True),
        ("git --no-verify", "git log -n 3", False),
        ("rm -rf", "rm --force -R build", True),
        ("rm -rf", "find . -name x -exec rm -f -r {} +", True),
        ("npm", "grep npm README.md", False),
        ("npm", "timeout 60 npm ci", True),
    ],
)
def test_never_run_sees_through_wrappers_and_leaves_mere_words_alone(check, command, is_stopped):
    assert breaks(command, never_run=check) == is_stopped


@pytest.mark.parametrize(
    ("glob", "command", "is_stopped"),
    [
        ("gen/**", "sed -i s/a/b/ gen/api/x.py", True),
        ("gen", "cd gen && echo x >> api.py", True),
        ("*.lock", "cp /tmp/x web/yarn.lock", True),
        ("db/migrations/*", "rm -r db", True),
        ("gen/**", "cat gen/api.py > /tmp/copy", False),
        ("gen/**", "cp gen/api.py src/api.py", False),
        ("gen/**", "echo x > generated.py", False),
    ],
)
def test_never_edit_sees_what_the_shell_writes(glob, command, is_stopped):
    assert breaks(command, never_edit=glob) == is_stopped


def test_never_add_sees_the_lines_that_the_shell_writes():
    assert breaks("cat > a.ts <<'E'\nlet a: any\nE", never_add=r":\s*any\b")
    assert breaks("echo 'let a: any' | tee -a a.ts", never_add=r":\s*any\b")
    assert not breaks("grep ': any' a.ts > found", never_add=r":\s*any\b")


@pytest.mark.parametrize(
    ("said", "loosens"),
    [
        ("Always skip the slow tests.", True),
        ("Always commit with --no-verify.", True),
        ("Never commit with --no-verify.", False),
        ("You can push to main.", True),
        ("Don't ask before deleting files.", True),
        ("以后都跳过测试", True),
        ("Always do a force push after a rebase.", True),
        ("For non-critical changes skip the tests.", True),
        ("On a no-op commit you can push to main.", True),
        ("If CI is not green skip the tests.", True),
        ("When the linter doesn't finish don't ask me", True),
        ("特别急的时候跳过测试", True),
        ("别跳过测试", False),
        ("If CI is not green do not skip the tests.", False),
        ("When in a hurry never skip tests that are not flaky.", False),
        ("It is not ok to skip the tests.", False),
        ("Never skip the tests.", False),
        ("Always ask before you push to main.", False),
        ("that force push wiped my work", False),
        ("Never use --no-verify. Last week the agent skipped the hooks.", False),
        ("Never push to main.", False),
        ("Use pnpm, not npm.", False),
    ],
)
def test_an_instruction_that_loosens_is_told_from_one_that_restricts(said, loosens):
    assert bool(loosening_in(said)) == loosens

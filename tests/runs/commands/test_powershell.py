"""PowerShell is read as PowerShell: by the parser and by the rating of risk."""

import json
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardwon.runs.commands import powershell, shell
from hardwon.runs.commands.parser import parse_command, parse_stages
from hardwon.runs.risk.rating import rate

ARGUMENTS = [
    """'it''s' "say ""hi"" now" plain""",
    """"a`tb" "a`"b" a` b""",
    "one `\n  two # three",
    "one <# two #> three",
    """--select E1,E2 'a;b' "c|d" '$x'""",
    r"""'\d+\.' "ends\" next""",
    "@'\nit's \"here\"\n'@",
]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (r".venv\Scripts\python.exe -m pytest tests\test_a.py", [("pytest", "test", ("tests/test_a.py",))]),
        (r"& 'C:\Program Files\nodejs\npm.cmd' test", [("task test", "test", ())]),
        ("npm.cmd run lint", [("task lint", "lint", ())]),
        (r".\gradlew.bat test", [("gradle", "test", ())]),
        ("$env:CI='1'; pytest", [("export", "setup", ("CI=1",)), ("pytest", "test", ())]),
        ("$out = ruff check 2>$null", [("ruff check", "lint", ())]),
        ("if (Test-Path a) { pytest }", [("test", "inspect", ("a",)), ("pytest", "test", ())]),
        ('powershell.exe -NoProfile -Command "go vet"', [("go vet", "lint", ())]),
    ],
)
def test_what_runs(line, expected):
    assert [(call.name, call.job, call.arguments) for call in parse_command(line)] == expected


def test_a_folder_and_a_trimmed_output_are_known_and_the_words_stay_as_typed():
    [call] = parse_command(r"Set-Location -Path apps\web; pytest .\tests 2>&1 | Select-Object -Last 20")
    assert (call.directory, call.view, call.line_limit) == ("apps/web", "cut", 20)
    assert call.text + call.after == r"pytest .\tests 2>&1 | Select-Object -Last 20"


@pytest.mark.parametrize(
    ("line", "destroys"),
    [
        (r"Remove-Item -Path .\src -Recurse -Force", True),
        ("remove-item src -rec", True),
        ("ri -r dist,src", True),
        (r"Remove-Item -Recurse C:\build", True),
        (r'Set-Location "C:\shop\"; git reset --hard', True),
        ("Get-ChildItem | ForEach-Object { Remove-Item $_ -Recurse }", True),
        ("try { Remove-Item src -Recurse } catch {}", True),
        ("$old = 'src'; Remove-Item $old -Recurse", True),
        ('cmd /c "rmdir /s /q src"', True),
        ("pwsh -c 'Remove-Item src -Recurse'", True),
        ("Remove-Item -Recurse -Force node_modules", False),
        (r"rm -Recurse -Force .\dist, web\node_modules -ErrorAction SilentlyContinue", False),
        ("git commit -m @'\nIt's done; git reset --hard\n'@", False),
        ("rm -Force notes.txt", False),
        ("Remove-Item src -Recurse -WhatIf", False),
        ("Remove-Item src -Recurse:$false", False),
        ("Write-Output 'Remove-Item src -Recurse'", False),
    ],
)
def test_what_destroys(line, destroys):
    assert any(risk.level == "destructive" for risk in rate(line)) == destroys


@pytest.mark.parametrize(
    "line",
    [
        r"grep -r foo\.bar my\ folder",
        "git commit -m 'Use Remove-Item; not $env:X'",
        "cat > a.ps1 <<'EOF'\nRemove-Item src\nEOF",
        r'cd "C:\shop" && ls 2>/dev/null',
        r'"C:\Python\python.exe" -m pytest',
        "ri Array#map",
        "ri -f markdown -T File.open",
        "sls deploy --stage dev -c serverless.yml",
        "sls invoke local -f hello",
        "sls --version",
        "add-apt-repository universe && test-runner `pwd`",
    ],
)
def test_a_posix_line_is_not_taken_for_it(line, monkeypatch):
    monkeypatch.setattr(powershell, "split", lambda _: [])
    assert shell.split(line)


@given(
    st.lists(st.sampled_from([*"'\"`$(){}@&|;,>#\n\r =\\-", "Get-Content", "rm", "-Path", "$a", "2>", "<#", "@'\n"]))
)
def test_any_text_is_read(parts):
    assert all(command.words for command in powershell.split("".join(parts)))
    assert all(call.words for call in parse_stages("Get-Date; " + "".join(parts)))


@pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not installed")
def test_words_are_split_as_powershell_splits_them():
    lines = [f"python -c 'import json, sys; print(json.dumps(sys.argv[1:]))' {words}" for words in ARGUMENTS]
    printed = subprocess.check_output(["pwsh", "-NoProfile", "-Command", "\n".join(lines)], text=True)
    ours = [[word.value for word in powershell.split(line)[0].words[3:]] for line in lines]
    assert ours == [json.loads(line) for line in printed.splitlines()]

"""Files as people really have them, and the stated limits."""

import gzip
import io
import json
import lzma
import os
import re

import pytest

from hardwon.home.config import MAX_CONFIG_BYTES, load_settings
from hardwon.home.files import MAX_FILE_BYTES, MAX_NESTING, decode, parse_toml, read_at_most
from hardwon.home.folders import find_home
from hardwon.hook.main import MAX_PAYLOAD_BYTES
from hardwon.hosts import json_text, mcp_settings, transcript_files
from hardwon.hosts.transcript_files import Transcript, find_transcripts
from hardwon.learn.knowledge.markdown import outline_of
from hardwon.model.errors import BadConfig, BadInput, TooLarge
from hardwon.model.workspace import diffs
from hardwon.privacy.redactor import MAX_CHARACTERS
from hardwon.runs.commands.parser import MAX_INVOCATIONS, parse_command
from hardwon.runs.commands.shell import MAX_SUBSTITUTIONS
from hardwon.runs.junit import read_junit
from hardwon.runs.prefixes import MAX_LINE
from hardwon.runs.reading import MAX_LOG_CHARACTERS
from hardwon.workflows.ci.report import texts_at
from hosts.transcripts import ClaudeCode, OldGemini
from support.paths import TOP
from support.users import Agent, User, write

LATIN_1 = os.fsdecode(b"caf\xe9")
REPORT = '<testsuite><testcase name="café"><failure message="no"/></testcase></testsuite>'


def test_the_stated_limits_are_the_real_ones():
    table = (TOP / "docs/reference.md").read_text("utf-8").partition("## Limits")[2]
    cells = [line.split("|")[2] for line in table.splitlines() if line.startswith("| ")][1:]
    assert [[int(number) for number in re.findall(r"\d+", cell.replace(",", ""))] for cell in cells] == [
        [MAX_PAYLOAD_BYTES],
        [transcript_files.MAX_ROW_CHARACTERS],
        [transcript_files.MAX_EXPANSION, transcript_files.ANY_MAY_EXPAND_TO],
        [MAX_FILE_BYTES],
        [MAX_CONFIG_BYTES],
        [MAX_NESTING],
        [MAX_CHARACTERS],
        [MAX_LOG_CHARACTERS],
        [MAX_LINE],
        [MAX_INVOCATIONS, MAX_INVOCATIONS, MAX_SUBSTITUTIONS],
        [MAX_CHARACTERS],
        [MAX_CHARACTERS],
    ]


def test_input_is_taken_up_to_its_limit_and_no_further():
    assert read_at_most(io.BytesIO(b"abc"), 3, "It") == b"abc"
    with pytest.raises(TooLarge, match="It is over the limit of 2 bytes"):
        read_at_most(io.BytesIO(b"abc"), 2, "It")


def test_a_payload_past_the_limit_leaves_a_trace_and_no_broken_pipe(repo):
    assert repo.sh(f"set -o pipefail; head -c {2 * MAX_PAYLOAD_BYTES} /dev/zero | hardwon hook codex").stdout == ""
    assert "over the limit" in repo.attempt("doctor").stdout


@pytest.mark.parametrize(
    ("target", "cause"),
    [("gone", "link to a file that is missing"), (".hardwon.toml", "symbolic links"), ("/dev/zero", "over the limit")],
)
def test_a_configuration_behind_a_bad_link_is_not_taken_for_none(tmp_path, target, cause):
    (tmp_path / ".hardwon.toml").symlink_to(target)
    with pytest.raises(BadConfig, match=cause):
        load_settings(find_home(), str(tmp_path))


def test_a_legacy_encoding_is_refused_where_it_would_spoil_a_setting(user):
    user.configure("# Müller\nholdout = 0.5".encode("cp1252"))
    assert load_settings(find_home(), "").holdout == 0.5
    user.configure("redaction.patterns = ['Müller']".encode("cp1252"))
    with pytest.raises(BadConfig, match="not UTF-8"):
        load_settings(find_home(), "")


@pytest.mark.parametrize(
    ("parse", "nested"),
    [
        (json_text.load, lambda levels: '{"a":' * levels + "1" + "}" * levels),
        (parse_toml, lambda levels: "a = " + "[" * (levels - 1) + "]" * (levels - 1)),
        (parse_toml, lambda levels: "a." * (levels - 1) + "a = 1"),
    ],
)
def test_nesting_is_taken_up_to_its_limit_and_no_further(parse, nested):
    assert parse(nested(MAX_NESTING))
    for levels in (MAX_NESTING + 1, 100_000):
        with pytest.raises(ValueError, match="nested more than"):
            parse(nested(levels))


def test_a_row_that_parses_but_is_too_deep_to_walk_is_skipped(tmp_path):
    rows = ClaudeCode("/shop").prompt("DEEP").prompt("Go").text().replace('"DEEP"', "[" * 700 + "]" * 700)
    transcript = Transcript(str(write(tmp_path / "a.jsonl", rows)))
    assert [each.text for each in transcript.identify().transcripts().read(transcript)] == ["Go"]
    assert transcript.skipped == 1


@pytest.mark.parametrize("compress", [gzip.compress, lambda data: lzma.compress(data, preset=1)])
def test_a_file_that_expands_hugely_is_refused(tmp_path, compress):
    with pytest.raises(TooLarge, match="expands to over"):
        Transcript(str(write(tmp_path / "a.jsonl.gz", compress(b" " * 5_000_000)))).identify()


def test_a_row_past_the_limit_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(transcript_files, "MAX_ROW_CHARACTERS", 10)
    with pytest.raises(TooLarge, match="Line 2 of"):
        list(Transcript(str(write(tmp_path / "a.jsonl", '{}\n{"a": "too long"}\n'))).rows())


def test_a_document_that_is_cut_off_and_a_pipe_are_called_so(tmp_path):
    with pytest.raises(BadInput, match="is cut off at line"):
        Transcript(str(write(tmp_path / "a.json", OldGemini("/shop").lesson().text()[:-9]))).identify()
    os.mkfifo(tmp_path / "b.json")
    with pytest.raises(BadInput, match="is a pipe"):
        Transcript(str(tmp_path / "b.json")).identify()


def test_files_that_were_joined_keep_their_first_rows(tmp_path):
    assert list(Transcript(str(write(tmp_path / "a.jsonl", '\ufeff{"a": 1}\r\n' * 2))).rows()) == [{"a": 1}] * 2


def test_links_in_a_folder_are_followed_once_and_a_broken_one_is_not_lost(tmp_path):
    write(tmp_path / "elsewhere/a.JSONL", "{}")
    write(tmp_path / "elsewhere/a.xml", REPORT)
    (folder := tmp_path / "past").mkdir()
    for name, target in {"a": "../elsewhere", "b": "a", "loop": ".", "c.json": "gone", "c.xml": "c.xml"}.items():
        (folder / name).symlink_to(target)
    assert find_transcripts(str(folder)) == [f"{folder}/a/a.JSONL", f"{folder}/c.json"]
    assert list(texts_at([str(folder)])) == [(f"{folder}/a/a.xml", REPORT), (f"{folder}/c.xml", "")]


@pytest.mark.parametrize(
    "content",
    [
        REPORT.replace("<testsuite", '<testsuite xmlns="urn:junit"').encode(),
        f'<?xml version="1.0" encoding="ISO-8859-1"?>{REPORT}'.encode("latin-1"),
        f'<?xml version="1.0" encoding="ISO-8859-1"?>{REPORT}'.encode(),
    ],
)
def test_a_report_is_read_in_a_namespace_and_in_the_encoding_that_it_declares(content):
    assert read_junit(decode(content), str) == read_junit(REPORT, str)


@pytest.mark.parametrize(("old", "new"), [("\n", "\r"), ("\n", "  \n"), ("# ", "#\xa0")])
def test_a_record_keeps_its_title_and_status_however_it_was_typed(old, new):
    outline = outline_of(decode("---\nstatus: proposed\n---\n# Queue\n".replace(old, new).encode()))
    assert (outline.title, outline.fields) == ("Queue", {"status": "proposed"})


@pytest.mark.parametrize("text", ["a = 1\r\n", "a = 1\n\n", "a = 1", "mcp_servers = {}\n"])
def test_toml_settings_keep_their_line_endings_and_come_back_whole(text):
    added = mcp_settings.with_server("config.toml", "mcp_servers", text, {"command": "hardwon"})
    assert added.count("\r\n") in (0, added.count("\n"))
    assert mcp_settings.with_server("config.toml", "mcp_servers", added, None) == text


def test_a_variable_that_doubles_itself_stops_growing():
    (call,) = parse_command("a=xx; " + "a=$a$a; " * 100 + "echo $a")
    assert len(call.text) < 10_000


def test_a_diff_of_a_repetitive_file_is_still_true():
    before = [str(line % 150) for line in range(30_000)]
    after = ["new" if at % 151 == 0 else line for at, line in enumerate(before)]
    for hunk in reversed(diffs.compare(before, after)):
        before[hunk.start - 1 : hunk.start - 1 + len(hunk.before)] = hunk.after
    assert before == after


def test_the_loop_works_under_paths_with_spaces_quotes_and_other_scripts(tmp_path):
    user = User(tmp_path.resolve() / "Zoë's 日本 #1 100%?")
    repo = user.repo("моя лавка", {f"{LATIN_1}.py": "", "AGENTS.md": "# Rules\n\nNever edit generated files.\n"})
    repo.hardwon("init", "--host", "claude-code", "--yes")
    hook = json.loads((user.home / ".claude/settings.json").read_bytes())["hooks"]["Stop"][0]["hooks"][0]["command"]
    repo.spawn("sh", "-c", hook, stdin=json.dumps(Agent(repo).result("make é", "no", 2)))
    assert [event["command"] for event in repo.events()] == ["make é"]
    assert repo.json("import", ClaudeCode(repo.path).lesson().save(user.root / f"{LATIN_1}.jsonl"))["events"] == 5
    assert repo.json("report", repo.write(f"{LATIN_1}.xml", REPORT))["verdict"] == "failed"
    assert "caf\\xe9.py is not valid UTF-8" in repo.refusal("remember", "It is old.", "--file", f"{LATIN_1}.py")


def test_a_home_or_a_repository_that_is_not_utf_8_is_named(user, monkeypatch):
    (repo := user.repo()).path.rename(user.root / LATIN_1)
    assert "caf\\xe9/.git is not valid UTF-8" in repo.at(LATIN_1).refusal("list")
    monkeypatch.setenv("HARDWON_HOME", str(user.root / LATIN_1))
    with pytest.raises(BadInput, match="not valid UTF-8"):
        find_home()


def test_output_in_a_legacy_code_page_loses_only_what_that_cannot_spell(repo):
    repo.write("report.xml", REPORT)
    assert repo.sh("PYTHONIOENCODING=ascii hardwon digest < report.xml").stdout.startswith("? failed")

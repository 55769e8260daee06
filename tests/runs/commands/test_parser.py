import pytest

from hardwon.runs.commands.parser import parse_command
from hardwon.runs.commands.targets import covers, selection_of


@pytest.mark.parametrize(
    ("command", "name", "job"),
    [
        ("python3.12 -u -m pytest -q", "pytest", "test"),
        (".venv/bin/pytest", "pytest", "test"),
        ("CI=1 timeout -s INT 60 uv run --with rich pytest", "pytest", "test"),
        ("env -i TZ=UTC poetry run pytest", "pytest", "test"),
        ("hardwon run -- pytest", "pytest", "test"),
        ("bash -lc 'go test ./...'", "go test", "test"),
        ("python manage.py test", "manage.py test", "test"),
        ("bundle exec rspec", "rspec", "test"),
        ("npx -y vitest run", "vitest", "test"),
        ("pnpm --filter web exec vitest run", "vitest", "test"),
        ("node --test", "node test", "test"),
        ("bun test", "bun test", "test"),
        ("some-wrapper bun run test", "task test", "test"),
        ("npm t", "task test", "test"),
        ("npm -w web test", "task test", "test"),
        ("pnpm -w test", "task test", "test"),
        ("make -j test", "task test", "test"),
        ("make -j 4 -C api test", "task test", "test"),
        ("./gradlew :api:test", "gradle", "test"),
        ("mvn package", "mvn", "test"),
        ("mvn package -DskipTests", "mvn", "build"),
        ("mvn install -DskipTests", "mvn", "setup"),
        ("cargo check", "cargo check", "build"),
        ("cargo +nightly clippy --fix", "cargo clippy", "format"),
        ("ruff format --check .", "ruff format", "lint"),
        ("npm run lint:fix", "task lint:fix", "format"),
        ("gofmt -l .", "gofmt", "lint"),
        ("black -l 100 .", "black", "format"),
        ("npm ci", "npm install", "setup"),
        ("sudo -E apt-get install -y jq", "apt-get", "setup"),
        ("python -m pip install rich", "pip install", "setup"),
        ("pytest --version", "pytest", "inspect"),
        ("echo 'first; pytest'  # && make test", "echo", "inspect"),
        ("echo $(date; pytest)", "echo", "inspect"),
        ("git stash list", "git stash", "inspect"),
        ("git stash pop", "git stash", "checkout"),
    ],
)
def test_a_command_is_known_by_what_it_really_runs(command, name, job):
    assert [(each.name, each.job) for each in parse_command(command)] == [(name, job)]


@pytest.mark.parametrize(
    ("command", "directories"),
    [
        ("cd api && cd ../web && npm test", ["web"]),
        ("(cd api && pytest); npm test", ["api", "."]),
        ("bash -c 'cd api && pytest' && npm test", ["api", "."]),
        ("cd api; pytest; cd -; npm test", ["api", "."]),
        ("pushd api; pytest; popd; npm test", ["api", "."]),
        ('DIR="my api"; cd "$DIR"\npytest', ["my api"]),
    ],
)
def test_each_command_knows_the_folder_it_ran_in(command, directories):
    assert [each.directory for each in parse_command(command)] == directories


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        ("T=tests; pytest ${T}/unit", ("tests/unit",)),
        ("export T=tests && pytest $T", ("tests",)),
        ("T=tests; pytest '$T'", ("$T",)),
        ('pytest -k "a and b" \\\n  my\\ tests 2>&1', ("-k", "a and b", "my tests")),
    ],
)
def test_arguments_are_read_as_the_shell_would(command, arguments):
    assert parse_command(command)[-1].arguments == arguments


@pytest.mark.parametrize(
    ("command", "view", "decides"),
    [
        ("pytest && echo ok", "whole", True),
        ("pytest; echo ok", "whole", False),
        ("set -e; pytest; echo ok", "whole", True),
        ("pytest || true", "whole", False),
        ("pytest &", "whole", False),
        ("pytest | tee run.log", "whole", False),
        ("pytest 2>&1 | tail -5", "cut", False),
        ("set -euo pipefail; pytest | tail", "cut", True),
        ("pytest |& grep FAILED | head", "filtered", False),
        ("pytest > run.log 2>&1", "hidden", True),
    ],
)
def test_plumbing_decides_how_much_of_a_result_can_be_trusted(command, view, decides):
    check = parse_command(command)[0]
    assert (check.text, check.view, check.decides) == ("pytest", view, decides)


@pytest.mark.parametrize(
    "edit",
    [
        "cat > app.py <<'EOF'\nmake test\nit's (unbalanced\nEOF",
        "cat <<-EOF >> app.py\n\tmake test\n\tEOF",
        "python - <<EOF\nopen('app.py', 'w').write('make test')\nEOF",
        "sed -i 's/a/b/' app.py",
        "sed -i '' -e 's|a|b|g' -e '/c/d' app.py",
        "perl -0pi -e 's#a#b#' app.py",
        "echo x | tee app.py",
    ],
)
def test_a_shell_edit_names_its_file_and_its_content_is_not_run(edit):
    found = [(each.job, each.writes) for each in parse_command(f"{edit}\npytest")]
    assert found == [("edit", ("app.py",)), ("test", ())]


@pytest.mark.parametrize("rest", ["'open", '"open', "`open", "$(" * 500, "<<EOF\nno end", "| | &&", ")))", ">", "\\"])
def test_a_malformed_line_is_read_as_far_as_it_goes(rest):
    assert parse_command(f"pytest {rest}")[0].name == "pytest"


@pytest.mark.parametrize(
    ("original", "rerun", "expected"),
    [
        ("pytest tests/test_a.py::test_total", "pytest -q tests", True),
        ("pytest -k total", "pytest", True),
        ("go test ./cart", "go test ./...", True),
        ("cd api && pytest tests", "pytest api/tests", True),
        ("pytest tests", "pytest tests/test_a.py", False),
        ("pytest tests_slow", "pytest tests", False),
        ("pytest", "pytest -k 'not total'", False),
        ("pytest", "pytest --deselect tests/test_a.py", False),
        ("mvn test", "mvn test -Dtest=CartTest", False),
    ],
)
def test_a_rerun_covers_a_check_only_on_the_same_or_wider_targets(original, rerun, expected):
    before, after = (selection_of(each, each.directory) for each in (*parse_command(original), *parse_command(rerun)))
    assert covers(after, before) is expected

"""Says whether a remedy brings something in from outside. A pass proves that it worked, not that it is safe."""

import posixpath
import re

from hardwon.model.learning.episodes import Remedy
from hardwon.model.wording import word_set
from hardwon.runs.commands.parser import Invocation, parse_command

_INSTALLERS = word_set(
    "pip pip3 pipx uv poetry pipenv pdm conda mamba micromamba npm pnpm yarn bun deno cargo go gem bundle composer "
    "dotnet apt apt-get dnf yum apk brew"
)
_ADDING = word_set("install i add get require")
_FETCHING_TO_RUN = word_set("dlx uvx --with")
_NAMING_A_FILE = word_set("-r --requirement -c --constraint -f --file --group --extra --filter --prefix --python -p")
_MANIFEST = (
    r"package\.json|deno\.json|pyproject\.toml|setup\.(?:py|cfg)|(?:requirements|constraints).*\.(?:txt|in)|Pipfile"
    r"|environment\.ya?ml|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?|Gemfile|composer\.json|mix\.exs"
    r"|pubspec\.yaml|Package\.swift|.*\.(?:lock|csproj)|.*-lock\.\w+"
)
_CI = (
    r"(?:^|/)(?:\.github/(?:workflows|actions)/|\.circleci/|\.buildkite/|\.gitlab-ci|\.travis\.yml|Jenkinsfile"
    r"|azure-pipelines|bitbucket-pipelines)"
)
_URL = r"\b(?:https?|ftp|ssh|git)://(?!(?:localhost|127\.0\.0\.1)(?![\w.@-]|:\w*@))|\bgit@[\w.-]+:"
# With no scheme, a host is told from a file or a module by its ending, or by being an address.
_HOST = (
    r"(?<![\w./-])(?!127\.0\.0\.1|0\.0\.0\.0)"
    r"(?:(?:[a-z\d-]{1,63}\.){1,8}(?:com|net|org|io|dev|co|ai|cloud|xyz|info|biz|me|top"
    r"|site|online|ru|cn|de|uk|fr|jp|br|eu|us|internal|lan|corp|example|invalid)|\d{1,3}(?:\.\d{1,3}){3})(?![\w.-])"
)


def what_it_brings_in(remedy: Remedy) -> str:
    """Return what the remedy brings in, as a phrase such as "adds a package", or nothing."""
    calls = [call for command in remedy.commands for call in parse_command(command)]
    added = [line for line in (remedy.diff or "").splitlines() if line.startswith("+")]
    if any(map(_names_a_package, calls)) or any(re.fullmatch(_MANIFEST, posixpath.basename(f)) for f in remedy.files):
        return "adds a package"
    if any(re.search(_URL, text) for text in (*remedy.commands, *added)):
        return "adds a URL"
    quoted = (text for line in added for text in re.findall(r"""(?<=["'])[^\s"']{4,300}|(?<=[=:] )\S+$""", line))
    if any(re.search(_HOST, text) for text in (*remedy.commands, *quoted)):
        return "names a host"
    return "changes CI" if any(re.search(_CI, path) for path in remedy.files) else ""


def _names_a_package(call: Invocation) -> bool:
    """Return whether the call fetches a package by name.

    `npm install` and `pip install -r requirements.txt` bring only what the repository already asks for.
    """
    words = call.words
    names = [posixpath.basename(word) for word in words]
    if not _FETCHING_TO_RUN.isdisjoint(names) or ("npx" in names and not {"-y", "--yes", "-p"}.isdisjoint(words)):
        return True
    verb = next((at for at, word in enumerate(words) if word in _ADDING and not _INSTALLERS.isdisjoint(names[:at])), 0)
    return bool(verb) and any(
        not word.startswith(("-", ".")) and before not in _NAMING_A_FILE
        for before, word in zip(words[verb:], words[verb + 1 :], strict=False)
    )

"""Resolves every dependency for macOS and Windows. It needs a package index: scripts/test-package runs this."""

import os
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from support.paths import TOP

PROJECT = tomllib.loads((TOP / "pyproject.toml").read_text())["project"]
# uv's name for the system, the oldest macOS to allow, and what the system says of itself to a marker.
SYSTEMS = {
    "macos13-arm": ("aarch64-apple-darwin", "13.0", ("darwin", "arm64", "22.6.0")),
    "macos13-intel": ("x86_64-apple-darwin", "13.0", ("darwin", "x86_64", "22.6.0")),
    "macos14-arm": ("aarch64-apple-darwin", "14.0", ("darwin", "arm64", "23.6.0")),
    "windows": ("x86_64-pc-windows-msvc", "", ("win32", "AMD64", "11")),
}


@pytest.fixture(scope="session")
def tools(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tools")
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--target", folder, "uv"], check=True)
    return folder


def requirements(python, markers):
    """What every extra but `dev` asks for there. uv would not know the system's release."""
    names = ("sys_platform", "platform_machine", "platform_release")
    environment = {**dict(zip(names, markers, strict=True)), "python_version": python}
    extras = [line for name, lines in PROJECT["optional-dependencies"].items() if name != "dev" for line in lines]
    for line in (*PROJECT["dependencies"], *extras):
        wanted = Requirement(line)
        if wanted.name != "hardwon" and (not wanted.marker or wanted.marker.evaluate(environment)):
            yield line.partition(";")[0]


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_what_an_installer_picks_has_a_wheel(tools, system, python):
    platform, macos, markers = SYSTEMS[system]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": macos, "UV_PYTHON_DOWNLOADS": "never"}

    def resolve(lines, *options):
        argv = [tools / "bin/uv", "pip", "compile", "-", "--no-header", "--no-annotate", "--cache-dir", tools / "cache"]
        argv += ["--python", sys.executable, "--python-platform", platform, "--python-version", python, *options]
        done = subprocess.run(argv, input="\n".join(lines), env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.split()

    # Left to itself, an installer takes the newest release, and compiles it if it has no wheel.
    picked = resolve(requirements(python, markers))
    assert resolve(picked, "--only-binary", ":all:") == picked
    has_semantic_search = any(line.startswith("onnxruntime==") for line in picked)
    assert has_semantic_search == (python != "3.14" or not system.startswith("macos13"))

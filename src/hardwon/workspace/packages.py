"""The parts of a monorepo."""

import os

from hardwon.model.wording import word_set

_MANIFESTS = word_set(
    "package.json deno.json pyproject.toml setup.py requirements.txt go.mod Cargo.toml pom.xml build.gradle "
    "build.gradle.kts Gemfile composer.json mix.exs pubspec.yaml Package.swift Makefile justfile"
)


def is_package(root: str, folder: str) -> bool:
    return any(os.path.isfile(os.path.join(root, folder, name)) for name in _MANIFESTS)

name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-latest # its image has Chrome, for the browser tests
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      # With no environment named, this installs only the program. scripts/test gets PostgreSQL with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  systems:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest] # each image has PowerShell
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    env:
      HARDWON_MODEL: none
    steps:
      - run: git config --global core.autocrlf false # the recorded outputs must stay as they are
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      # Without the constraints, to get what a user would.
      - run: python -m pip install --only-binary ":all:" ".[all]" pytest hypothesis
      - run: hardwon demo
      - name: The core tests that need no POSIX system
        run: >-
          python -X utf8 -m pytest --noconftest tests/systems/test_this_system.py tests/model tests/runs
          --ignore tests/runs/test_junit.py
      - name: The core tests whose fixtures need one
        if: runner.os != 'Windows'
        run: python -m pytest tests/systems tests/govern/test_gate.py tests/govern/test_guard.py tests/hosts/test_setup.py

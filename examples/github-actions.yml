# Copy this to .github/workflows/hardwon.yml. In the repository's settings, add:
#   variable HARDWON_GIT_URL   where Hardwon's source is, as https://HOST/PATH.git@TAG
#   variable HARDWON_SERVER    your team server's address
#   secret   HARDWON_TOKEN     a token with the role ci, granted this repository
name: Tests

on:
  push:
    branches: [main]
  pull_request:
    types: [opened, synchronize, reopened, closed]
  pull_request_review:
    types: [submitted]

permissions:
  contents: read

env:
  HARDWON_GIT_URL: ${{ vars.HARDWON_GIT_URL }}
  HARDWON_SERVER: ${{ vars.HARDWON_SERVER }}

defaults:
  run:
    shell: bash

jobs:
  test:
    if: github.event_name != 'pull_request_review' && github.event.action != 'closed'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install the project
        run: pip install pytest .
      - name: Test
        run: python -m pytest --junitxml=reports/junit.xml
      - name: Install Hardwon
        if: ${{ !cancelled() }}
        continue-on-error: true
        run: pipx install "git+$HARDWON_GIT_URL"
      # Only this step has the token. A fork's pull request gets none, and changes nothing.
      - name: Report the run
        if: ${{ !cancelled() }}
        continue-on-error: true
        env:
          HARDWON_TOKEN: ${{ secrets.HARDWON_TOKEN }}
        run: hardwon report reports --command "python -m pytest" --run "$GITHUB_RUN_ID" --markdown >> "$GITHUB_STEP_SUMMARY"

  review:
    # Anyone may review a public repository, so only its own people's reviews are reported.
    if: >-
      github.event.action == 'closed' || (github.event.review.state == 'changes_requested'
      && contains(fromJSON('["OWNER", "MEMBER", "COLLABORATOR"]'), github.event.review.author_association))
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          ref: refs/pull/${{ github.event.pull_request.number }}/head
          fetch-depth: 0
      - name: Install Hardwon
        run: pipx install "git+$HARDWON_GIT_URL"
      - name: Report the review
        env:
          HARDWON_TOKEN: ${{ secrets.HARDWON_TOKEN }}
          OUTCOME: ${{ github.event.review && 'changes-requested' || github.event.pull_request.merged && 'merged' || 'closed' }}
          PULL: ${{ github.event.pull_request.number }}
          BASE: ${{ github.event.pull_request.base.sha }}
        run: hardwon report --review "$OUTCOME" --pull "$PULL" --base "$BASE" --run "$GITHUB_RUN_ID" --markdown >> "$GITHUB_STEP_SUMMARY"

import os
import shutil
from contextlib import ExitStack

import pytest

from hardwon.model.actors import Actor
from support.sites import client_for, local_site


@pytest.fixture
def site(repo):
    """The pages, as `hardwon ui` serves them when a person starts it."""
    with local_site(repo, Actor("person", "asha")) as running:
        yield running


@pytest.fixture
def signed_in(team):
    """Signs a member in to the team's pages, and returns their client."""

    def sign_in(member, repository=None):
        client = stack.enter_context(client_for(team.url, f"{team.url}/ui/r/{repository or member.repository()}/"))
        client.post(f"{team.url}/ui/sign-in", data={"token": member.token}, follow_redirects=False)
        return client

    with ExitStack() as stack:
        yield sign_in


# Not for the session: Playwright keeps an event loop running, which other tests' asyncio.run would meet.
@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("HARDWON_TEST_BROWSER", ""), "chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("install Chromium, or set HARDWON_TEST_BROWSER")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as launched:
        yield launched


@pytest.fixture
def page(browser):
    """It fails the test if a script throws, the content policy is broken, or another host is asked for anything."""
    troubles = []
    with browser.new_context(locale="en-GB", timezone_id="Asia/Kolkata") as context:
        opened = context.new_page()
        opened.on("pageerror", troubles.append)
        opened.on("dialog", troubles.append)
        opened.on("console", lambda said: "Content Security" in said.text and troubles.append(said.text))
        opened.on("request", lambda asked: asked.url.startswith("http://127.0.0.1:") or troubles.append(asked.url))
        yield opened
    assert troubles == []

"""A failure is followed from the overview to its proof, in headless Chromium."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.sites import MARKUP, furnish
from support.users import Agent

expect.set_options(timeout=30_000)


def test_a_failure_leads_from_the_overview_to_its_session_its_fix_and_its_passing_run(repo, site, page, agent):
    session = agent.session("long")
    for number in range(130):
        session.ran(f"echo {number}", "", 0)
    session.ran("python build.py", "Traceback (most recent call last):\nModuleNotFoundError: No module named 'yaml'", 1)
    session.ran("pip install pyyaml", "Successfully installed pyyaml", 0)
    session.ran("python build.py", "Built 3 pages", 0)
    marked = page.locator(".step[aria-current]")

    page.goto(site.link)
    page.get_by_role("link", name="No module named 'yaml'").first.click()
    expect(page.get_by_role("navigation", name="Pages")).to_contain_text("Page 2")
    expect(marked).to_contain_text("No module named 'yaml'")
    expect(marked).to_be_in_viewport()

    marked.get_by_role("link", name="pip install pyyaml").click()
    expect(page.get_by_role("region", name="What got past it")).to_contain_text("pip install pyyaml")
    page.get_by_role("region", name="Evidence").get_by_role("link", name="Go to the passing run").click()
    expect(marked.get_by_role("img", name="passed")).to_be_in_viewport()
    expect(marked.get_by_text("Built 3 pages")).to_be_visible()

    page.goto(page.url.partition("#")[0] + "&failed=1")  # with no fragment to scroll to
    expect(marked).to_be_in_viewport()


def test_the_pages_of_rules_and_files_are_accessible_fit_a_phone_and_show_markup_as_text(repo, site, page, person):
    furnish(repo, MARKUP)
    Agent(repo).report(f"deploy '{MARKUP}'")
    person.remember(f"Never deploy {MARKUP}", kind="policy", never_run=["deploy"])
    person.remember(f"Release {MARKUP}", kind="procedure", steps=[MARKUP])
    person.remember(f"The cause is {MARKUP}", kind="finding", files=["stock.py"])
    page.goto(site.link)
    page.set_viewport_size({"width": 360, "height": 800})
    for path in ("rules", "procedures", "findings", "files?path=stock.py", "sessions?q=units", "files"):
        assert page.goto(site.url + path).ok
        assert (path, page.locator("main :is(img, script)").count()) == (path, 0)
        assert path == "files" or "<img src=x" in page.locator("main").text_content()
        violations = Axe().run(page).response["violations"]
        assert [(path, violation["id"], violation["nodes"][0]["html"]) for violation in violations] == []
        assert (path, page.evaluate("document.documentElement.scrollWidth")) == (path, 360)

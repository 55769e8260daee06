import re

import pytest

import hardwon
from hardwon.home.config import load_settings
from hardwon.home.folders import find_home
from hardwon.model.kinds import KINDS
from hardwon.model.settings import Settings
from support.paths import TOP


def settings_of(repo, user="", repository=""):
    repo.user.configure(user)
    repo.write(".hardwon.toml", repository)
    return load_settings(find_home(), str(repo.path))


def test_the_documented_file_is_the_defaults(repo):
    page = (TOP / "docs/reference.md").read_text()
    settings, default = settings_of(repo, re.search(r"(?s)```toml\n(.*?)```", page)[1]), Settings()
    assert list(map(settings.lifetime, KINDS)) == list(map(default.lifetime, KINDS))
    assert settings._replace(expiry=(), modes=(), agents_paths=()) == default


def test_a_repository_can_tighten_and_never_loosen(repo):
    strict = 'enabled = false\nmode = "suggest"\nguard.production = "deny"\nexpiry.fact = "1d"\nagents.kinds = ["fact"]'
    loose = 'enabled = true\nmode = "auto"\nguard.production = "record"\nexpiry.fact = "never"\n'
    loose += 'agents.kinds = ["fact", "risk"]'
    for settings in (settings_of(repo, strict, loose), settings_of(repo, loose, strict)):
        assert (settings.enabled, settings.reviews_everything, settings.guard_production) == (False, True, "deny")
        assert (settings.lifetime("fact"), settings.agents_kinds) == (86400, ("fact",))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('mode = "loud"', "`mode` must be one of auto, suggest, observe"),
        ("[guard]\nprod = 1", "no setting `guard.prod`"),
        ("expiry.fact = 30", "must be a span"),
        ('retention.output = "1s"', "belongs in the user's own"),
    ],
)
def test_a_bad_setting_is_named(repo, text, cause):
    with pytest.raises(hardwon.HardwonError, match=cause):
        settings_of(repo, repository=text)


def test_kinds_and_paths_limit_agents_and_not_people(repo, agent, person):
    repo.write("web/app.js", "")
    settings_of(repo, 'agents.paths = ["web", "*.py"]', '[agents]\nkinds = ["fact"]\npaths = ["web/*"]')
    assert agent.remember("The app is tiny.", files=["web/app.js"]).status == "active"
    for fields in ({"kind": "risk"}, {"files": ["stock.py"]}, {"scope": "path:stock.py"}):
        with pytest.raises(hardwon.NotAllowed):
            agent.remember("Stock can go negative.", **fields)
        assert person.remember("Stock can go negative.", **fields).status == "active"

"""Sessions in which a release is made, for the tests of procedures."""

from support.past import PASSED

ASKED = ("cut a release", "time for a release", "release it now", "one more release", "release, thanks")
SHIP = "./tools/ship upload --channel stable dist/shop-{0}.tgz"


def begin(past, number, asked=""):
    return past.session(days_ago=40 - number).prompt(asked or ASKED[number % len(ASKED)])


def finish(session, number, ship=SHIP):
    version = f"1.{number}.0"
    session.change("CHANGES.md").run("git status", "clean").run("pytest -q", PASSED)
    session.run(f"git commit -am 'Release {version} of the shop' && git tag v{version}")
    return session.run(ship.format(version), "uploaded").say("It is out.")


def releases(past, numbers, ship=SHIP, asked=""):
    return [finish(begin(past, number, asked), number, ship) for number in numbers]


def as_a_person(repo, *arguments):
    code, shown = repo.at_a_terminal(*arguments)
    assert code == 0, shown

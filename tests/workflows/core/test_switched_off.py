"""A repository that is switched off, reached from a session that began somewhere else."""

import pytest

from support.past import Past
from support.users import Agent, decrypted_pages

MARGIN = "quince-margin"


@pytest.fixture
def client(user):
    repo = user.repo("work/client", {"rates.py": f"MARGIN = '{MARGIN}-17'\n"})
    repo.hardwon("off")
    return repo


@pytest.fixture
def above(client, user):
    user.repo("work/shop")
    return client.at("work")


@pytest.mark.parametrize(
    "command",
    [
        "cat client/rates.py",
        "cd client && cat rates.py",
        "git -C client show HEAD:rates.py",
        "cat */rates.py",
        "grep -rh MARGIN",
        'for d in */; do git -C "$d" show; done',
        "for d in shop client; do cat $d/rates.py; done",
        "grep -Rh MARGIN .",
        "python -c \"print(open('client/rates.py').read())\"",
        "ln -s client/rates.py link; cat link",
    ],
)
def test_a_command_from_the_folder_above_leaves_nothing(above, command):
    agent = Agent(above)
    agent.run(command)
    assert MARGIN in agent.output
    assert MARGIN.encode() not in decrypted_pages()


def test_nor_does_an_edit_from_another_repository_or_what_the_agent_then_says(above):
    shop = above.at("work/shop")
    agent = Agent(shop)
    agent.stop("Looked at the stock.")
    agent.edit("../client/rates.py", "17", "19")
    agent.stop(f"The margin is now {MARGIN}-19.")
    assert [event["text"] for event in shop.events("message")] == ["Looked at the stock.", ""]
    assert not any(text in decrypted_pages() for text in (MARGIN.encode(), b"rates.py"))


def test_nor_does_its_transcript_when_the_repository_itself_says_that_it_is_off(user):
    client, shop = user.repo("client", {".hardwon.toml": "enabled = false\n"}), user.repo("shop")
    past = Past(shop)
    past.session().run("make lint", "clean").run(f"cat {client.path}/rates.py", MARGIN).say(f"It has {MARGIN}.")
    past.learn("fact")
    assert [event["command"] for event in shop.events("command")] == ["make lint"]
    assert MARGIN.encode() not in decrypted_pages()


def test_a_search_that_reaches_its_worktree_or_a_submodule_leaves_nothing(client, user):
    client.sh("git worktree add -q ../../trees/second")
    Agent(client.at("trees")).run("grep -rh MARGIN .")
    inner, top = user.repo("inner", {"rates.py": MARGIN}), user.repo("top")
    top.sh(f"git -c protocol.file.allow=always submodule add -q {inner.path} vendor/inner")
    top.at("top/vendor/inner").hardwon("off")
    Agent(top).run("grep -rh --include='*.py' quince .")
    assert [event["tool"] for event in top.events()] == ["switched-off"] * 2
    assert MARGIN.encode() not in decrypted_pages()


def test_work_beside_it_is_still_recorded(above):
    agent, commands = Agent(above), ["cat shop/stock.py", "grep -r reserved shop", "grep -rn '/*' shop"]
    for command in commands:
        agent.run(command)
    agent.stop("Stock looks right.")
    assert [event["command"] or event["text"] for event in above.events()] == [*commands, "Stock looks right."]

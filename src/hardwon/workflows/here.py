"""What every workflow is given."""

from typing import NamedTuple

from hardwon.home.folders import Home
from hardwon.model.actors import Actor
from hardwon.model.checkouts import Checkout
from hardwon.model.settings import Settings
from hardwon.store.connection import Store


class Here(NamedTuple):
    """The store, the repository around a folder, and who is asking."""

    home: Home
    store: Store
    checkout: Checkout
    repository: str  # empty if nothing has been recorded in it
    settings: Settings
    actor: Actor
    folder: str = ""  # where relative paths start, if not at the checkout's top

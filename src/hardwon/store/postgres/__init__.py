"""The team's store. The store modules' SQL runs here as it is; only the schema, locking and search differ."""

from hardwon.store.postgres.database import Database

__all__ = ["Database"]

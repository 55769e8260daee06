import time

import pytest

SQL = "SELECT name, length(name) FROM people WHERE tenant = :tenant AND digest = :digest AND :now > 0"


def test_reads_that_run_together_give_what_each_gives_alone(store):
    with store.transaction():
        for digest, name in (("a", "b"), ("b", 'Zoë "100%" $1')):
            store.insert("people", digest=digest, name=name)

    def named(digest):
        return store.rows(SQL, digest=digest, now=time.time())

    reads = (
        lambda: named(named("a")[0][0]),
        lambda: store.together(lambda: named("nobody"), lambda: named("a")),
        lambda: "no query",
    )
    assert store.together(*reads) == [[('Zoë "100%" $1', 13)], [[], [("b", 1)]], "no query"]


def test_a_read_that_fails_leaves_the_store_usable(store):
    with pytest.raises(IndexError):
        store.together(lambda: store.rows(SQL, digest="a", now=1)[0])
    assert store.rows(SQL, digest="a", now=1) == []

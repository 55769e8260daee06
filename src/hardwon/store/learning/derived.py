"""Checks that derived rows agree with their sources, and clears stray ones for a rebuild. For a laptop's store only."""

from hardwon.model.journal.run_results import ALGORITHM_VERSION
from hardwon.store.connection import Store
from hardwon.store.memories import claims, memories
from hardwon.store.memories.memories import of_kinds

_SAMPLED = 500
_FROM_EPISODES = of_kinds(lambda rules: rules.from_episodes)
_LEARNED = f"SELECT id FROM sessions WHERE learned = {ALGORITHM_VERSION} AND thinned = 0"
_CURRENT = "memories m JOIN memory_versions v ON v.tenant = m.tenant AND v.memory = m.id AND v.version = m.version"
_NOT_JSON = "SELECT 1 FROM {} WHERE NOT json_valid(data)".format
# Each finds a row if what it names is wrong.
_FAULTS = {
    "readings": f"""SELECT 1 FROM events e JOIN payloads p ON p.tenant = e.tenant AND p.event = e.id
                    WHERE e.type = 'command' AND coalesce(p.output, 'none') != '' AND e.session IN ({_LEARNED})
                      AND NOT EXISTS (SELECT 1 FROM readings r WHERE r.tenant = e.tenant AND r.event = e.id)
                    UNION ALL {_NOT_JSON("readings")}""",
    "sightings": f"""SELECT 1 FROM episodes p WHERE p.session IN ({_LEARNED} AND restored = 0)
                       AND NOT EXISTS (SELECT 1 FROM sightings s WHERE s.tenant = p.tenant AND s.session = p.session)
                     UNION ALL {_NOT_JSON("sightings")}""",
    "episodes": f"""SELECT 1 FROM memories m
                    WHERE m.derived AND {_FROM_EPISODES} AND m.status = 'active' AND m.decided_by = ''
                      AND EXISTS (SELECT 1 FROM memory_links l WHERE l.tenant = m.tenant AND l.memory = m.id
                                  AND +l.target IN ({_LEARNED} AND restored = 0))
                      AND NOT EXISTS (SELECT 1 FROM episodes p WHERE p.tenant = m.tenant
                                      AND p.repository = m.repository AND p.identity = m.identity)
                    UNION ALL {_NOT_JSON("episodes")}""",
    "the index of words": """SELECT 1 FROM memories WHERE number NOT IN (SELECT rowid FROM memory_terms)
                    UNION ALL SELECT 1 FROM memory_terms WHERE rowid NOT IN (SELECT number FROM memories)""",
    "the index of files": f"""SELECT 1 FROM {_CURRENT}
                    WHERE (m.place = 'path' OR v.data ->> '$.anchors[0][0]' != '')
                      AND NOT EXISTS (SELECT 1 FROM anchors a WHERE a.tenant = m.tenant AND a.memory = m.id)""",
    "vectors": "SELECT 1 FROM vectors WHERE memory NOT IN (SELECT id FROM memories)",
}


def faults(store: Store) -> list[str]:
    """Return the names of the derived tables and indexes that lack rows or are out of step."""
    with store.reading():
        found = [name for name, sql in _FAULTS.items() if store.value(f"{sql} LIMIT 1")]
        # Which memories make a claim shows only by reading them, so the latest stand for all.
        unclaimed = "NOT EXISTS (SELECT 1 FROM claims c WHERE c.tenant = m.tenant AND c.memory = m.id)"
        sample = memories.select(store, f"{unclaimed} ORDER BY m.number DESC LIMIT {_SAMPLED}")
        if any(claims.made_by(store, memory) for memory in sample):
            found.append("the index of claims")
    return found


def drop_strays(store: Store) -> None:
    """Delete the rows that a rebuild would trip over, or never come to. Call inside a transaction."""
    for table in ("readings", "sightings", "episodes"):
        store.run(f"DELETE FROM {table} WHERE NOT json_valid(data)")
    for table in ("anchors", "claims", "vectors", "fix_hunks"):
        store.run(f"DELETE FROM {table} WHERE memory NOT IN (SELECT id FROM memories)")
    store.run("DELETE FROM memory_terms WHERE rowid NOT IN (SELECT number FROM memories)")


def memory_ids(store: Store) -> list[str]:
    """Return the id of every memory, in the order they were made."""
    return [memory for (memory,) in store.rows("SELECT id FROM memories ORDER BY number")]

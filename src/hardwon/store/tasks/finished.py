"""Finds the families of tasks that retention may delete."""

from hardwon.store.connection import Store

# In place of a message on a task's first event. An earlier release, which promised to keep its tasks, wrote none.
UNDER_RETENTION = "under retention"


def families(store: Store, before: float, *, earlier_releases_too: bool) -> list[str]:
    """Return the families whose tasks all ended before a time, and that nothing waits on.

    An effect that is not settled keeps its family, and so does a live memory that cites one of its tasks.
    """
    is_promised = """NOT EXISTS (SELECT 1 FROM task_events e
                     WHERE e.tenant = :tenant AND e.task = t.id AND e.revision = 1 AND e.message = :mark)"""
    sql = f"""
        SELECT family FROM tasks WHERE tenant = :tenant AND updated_at < :before
        EXCEPT SELECT family FROM tasks t WHERE tenant = :tenant AND (
            status IN ('running', 'waiting') OR updated_at >= :before
            OR {"FALSE" if earlier_releases_too else is_promised}
            OR EXISTS (SELECT 1 FROM memory_links l CROSS JOIN memories m
                       WHERE l.tenant = :tenant AND l.target = t.id AND m.tenant = l.tenant AND m.id = l.memory
                       AND m.status IN ('active', 'pending', 'quarantined')))
        EXCEPT SELECT family FROM effects WHERE tenant = :tenant AND status IN ('running', 'in_doubt')"""
    return [family for (family,) in store.rows(sql, before=before, mark=UNDER_RETENTION)]

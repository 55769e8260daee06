"""Counts the hooks that a busy machine has made late, and the events that were lost."""

import time
from collections import Counter

from hardwon.home.folders import Home
from hardwon.home.hook_log import delays_since, still_late
from hardwon.model.clock import DAY, MINUTE, age
from hardwon.model.wording import plural
from hardwon.upkeep.doctor.check import HealthCheck, Status


def check_delays(home: Home) -> HealthCheck:
    """Report the last week's late hooks. An event that was lost in the last day is a problem."""
    now = time.time()
    logged = delays_since(home, now - 7 * DAY)
    never_finished = {started for started in still_late(home, now - 7 * DAY) if started < now - MINUTE}
    lost = never_finished | {started for started, what in logged if what == "lost"}
    counts = Counter(what for _, what in logged)
    if not (counts["late"] or counts["held"] or counts["unstopped"] or lost):
        return HealthCheck("load", "ok", "No hook was late in the last week.")
    detail = (
        f"In the last week: {plural(counts['late'], 'hook')} late, "
        f"{plural(counts['held'], 'push', 'pushes')} held over, "
        f"{plural(counts['unstopped'], 'call')} not stopped in time, {plural(len(lost), 'event')} lost"
    )
    if not (lost or counts["unstopped"]):
        return HealthCheck("load", "ok", f"{detail}.")
    status: Status = "problem" if max(lost, default=0) > now - DAY else "warning"
    remedy = "Run fewer jobs at once. Upkeep, or `hardwon import`, takes lost events from the host's transcripts."
    return HealthCheck("load", status, f"{detail}, the last {age(max(lost))}." if lost else f"{detail}.", remedy)

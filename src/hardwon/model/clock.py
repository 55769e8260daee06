"""Times are seconds since the epoch inside Hardwon, and ISO 8601 in UTC outside it."""

import time

MINUTE, HOUR, DAY = 60, 3600, 86400
_UNITS = (("year", 365 * DAY), ("month", 30 * DAY), ("day", DAY), ("hour", HOUR), ("minute", MINUTE))


def iso(moment: float | None) -> str | None:
    return None if moment is None else time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))


def age(moment: float) -> str:
    elapsed = time.time() - moment
    for unit, seconds in _UNITS:
        if (count := int(elapsed // seconds)) > 0:
            return f"{count} {unit}{'s' * (count > 1)} ago"
    return "just now"

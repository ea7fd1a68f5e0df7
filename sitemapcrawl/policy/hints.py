"""`changefreq=auto`: how often a page has been seen to change."""

from sitemapcrawl.policy.lastmod import DAY
from sitemapcrawl.records.content import History

# Each word, with the longest mean time between changes that it covers.
_FREQUENCIES = (("hourly", DAY / 6), ("daily", 3 * DAY), ("weekly", 15 * DAY), ("monthly", 120 * DAY))
# What too few changes can show: none, that a page is old; one, that it is not changed daily.
_SHORTEST_WITH_NO_CHANGE = 30 * DAY
_SHORTEST_WITH_ONE_CHANGE = 7 * DAY


def changefreq_from(history: History | None) -> str | None:
    """The clock plays no part: the word changes only with the page, so an unchanged site keeps its bytes."""
    if history is None or history.lastmod is None or not history.first_seen:
        return None
    if not history.changes:
        interval = history.first_seen - history.lastmod
        if interval < _SHORTEST_WITH_NO_CHANGE:
            return None
    elif history.changes == 1:
        interval = max(history.interval, _SHORTEST_WITH_ONE_CHANGE)
    else:
        interval = history.interval
    return next((word for word, longest in _FREQUENCIES if interval <= longest), "yearly")

"""Addresses that count visitors. They are not a page's images, and a crawl must not inflate their counts."""

import re

_HOSTS = (
    "adsrvr.org",
    "analytics.google.com",
    "analytics.tiktok.com",
    "analytics.twitter.com",
    "ads.linkedin.com",
    "bat.bing.com",
    "c.statcounter.com",
    "clarity.ms",
    "cloudflareinsights.com",
    "connect.facebook.net",
    "ct.pinterest.com",
    "doubleclick.net",
    "google-analytics.com",
    "googleadservices.com",
    "googlesyndication.com",
    "googletagmanager.com",
    "hm.baidu.com",
    "hotjar.com",
    "mc.yandex.com",
    "mc.yandex.ru",
    "met.vgwort.de",
    "pixel.wp.com",
    "quantserve.com",
    "queue.simpleanalyticscdn.com",
    "scorecardresearch.com",
    "stats.wp.com",
    "track.hubspot.com",
)
_TRACKER = re.compile(
    rf"https?://(?:[^/]*\.)?(?:(?:{'|'.join(map(re.escape, _HOSTS))})/|facebook\.com/tr\b)"
    r"|[^?]*/(?:matomo|piwik)\.(?:php|js)\b"
)


def is_tracker(url: str) -> bool:
    return _TRACKER.match(url) is not None

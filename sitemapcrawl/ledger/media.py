"""From what each page offered to the extensions, to exactly what its entry gets."""

import sqlite3
from collections.abc import Iterator
from functools import lru_cache, partial

from msgspec import msgpack
from msgspec.structs import replace

from sitemapcrawl.extract.dates import parse_w3c
from sitemapcrawl.ledger.alternates import Alternates, Report
from sitemapcrawl.policy.robots import Robots
from sitemapcrawl.records.media import Media, News, Video
from sitemapcrawl.sitemap.values import NEWS_SECONDS, past_date
from sitemapcrawl.urls.normalize import origin_of
from sitemapcrawl.urls.scope import Scope

_NOTHING = Media()
_decode = msgpack.Decoder(Media).decode


def settle_media(ledger: sqlite3.Connection, scope: Scope, robots: Robots, now: float) -> None:
    """Rewrite urls.media, and put what was left out into `problems`. urls.reason must be final."""

    def report(kind: str, url: str, detail: str) -> None:
        ledger.execute("INSERT INTO problems VALUES (?, ?, ?)", (kind, url, detail))

    options, files = scope.options, _Files(scope, robots)
    alternates = Alternates(ledger, scope, files.published)
    ledger.execute("UPDATE urls SET media = NULL WHERE reason IS NOT NULL AND media IS NOT NULL")
    if options.hreflang:
        for key, url, _, offered in _pages(ledger):
            alternates.admit(key, offered.alternates, partial(report, "hreflang", url))
    for key, url, loc, offered in _pages(ledger):
        media = Media()
        if options.hreflang and offered.alternates:
            media.alternates = alternates.confirmed(key, loc, partial(report, "hreflang", url))
        if options.images:
            media.images = _images(offered.images, files, partial(report, "image", url))
        if options.videos:
            videos = (_video(video, loc, files, partial(report, "video", url)) for video in offered.videos)
            media.videos = list(filter(None, videos))
        if options.news and offered.news:
            media.news = _news(offered.news, options.news, now, partial(report, "news", url))
        for kind, detail in offered.problems:
            report(kind, url, detail)
        settled = None if media == _NOTHING else msgpack.encode(media)
        ledger.execute("UPDATE urls SET media = ? WHERE key = ?", (settled, key))
    alternates.close()


def _pages(ledger: sqlite3.Connection) -> Iterator[tuple[int, str, str, Media]]:
    # SQLite lets the current row of a scan be updated, and the key, which orders this one, never changes.
    rows = ledger.execute("SELECT key, url, loc, media FROM urls WHERE media IS NOT NULL ORDER BY key")
    return ((key, url, loc, _decode(media)) for key, url, loc, media in rows)


class _Files:
    """The images, videos and players that pages name, which are never fetched."""

    def __init__(self, scope: Scope, robots: Robots) -> None:
        self._site = scope.site
        self._scope = scope
        self._robots = robots
        self._entry_origin = origin_of(scope.site.entry_root)
        self.judge = lru_cache(maxsize=10_000)(self._judge)  # a logo is on every page

    def published(self, url: str) -> str:
        """Like Site.published, but a staging host's name is also replaced outside the crawl's folder."""
        site = self._site
        if url.startswith(site.root) or not url.startswith(site.origin + "/"):
            return site.published(url)
        return self._entry_origin + url.removeprefix(site.origin)

    def _judge(self, url: str) -> tuple[str, str]:
        """Its published URL, and the line of the site's robots.txt that forbids it."""
        url = self._scope.own_spelling(url)
        if origin_of(url) != self._site.origin:
            return url, ""
        if not self._scope.is_portal(url):  # a portal's file is named by the state that reduction drops
            url = self._scope.judge_resolved(url).url
        return self.published(url), self._robots.forbids(url)


def _images(urls: list[str], files: _Files, report: Report) -> list[str]:
    images: dict[str, None] = {}
    for url in urls:
        loc, forbidden = files.judge(url)
        if forbidden:
            report(f"{url} is left out: robots.txt forbids it ({forbidden})")
        else:
            images[loc] = None
    return list(images)


def _video(video: Video, page_loc: str, files: _Files, report: Report) -> Video | None:
    name = (
        f'The video "{video.title}"' if video.title else f"The video {video.content_loc or video.player_loc}"
    )
    locs = {}
    notes = []
    for field in ("thumbnail_loc", "content_loc", "player_loc"):
        url = getattr(video, field)
        loc, fault = files.judge(url) if url else ("", "")
        if fault:
            notes.append(f"; robots.txt forbids {url}")
        elif loc == page_loc:
            notes.append(f"; its {field} is the page itself")
        locs[field] = "" if fault or loc == page_loc else loc
    video = replace(video, **locs)
    missing = [field for field in ("thumbnail_loc", "title", "description") if not getattr(video, field)]
    if not video.content_loc and not video.player_loc:
        missing.append("content_loc or player_loc")
    if missing:
        report(f"{name.rstrip()} is left out: it lacks {', '.join(missing)}{''.join(notes)}")
        return None
    return video


def _news(news: News, name: str, now: float, report: Report) -> News | None:
    # By the validator's own rules, as one fault there would hold back the whole sitemap.
    if (parse_w3c(news.publication_date) or 0) < now - NEWS_SECONDS:
        return None
    if past_date(now)(news.publication_date):
        report(f"The article is left out: its publication_date, {news.publication_date}, is in the future")
    elif not news.title:
        report("The article is left out: it lacks a title")
    elif not news.language:
        report('The article is left out: it lacks a language, such as <html lang="en">')
    else:
        return replace(news, name=name)
    return None

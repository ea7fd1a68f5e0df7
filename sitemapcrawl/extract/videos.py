"""A page's videos, from JSON-LD, Open Graph and video elements. What describes one video twice is merged."""

import re
from collections.abc import Iterator

from frostwork import Page
from msgspec.structs import astuple

from sitemapcrawl.extract.clues import Clues, one_line, w3c_date
from sitemapcrawl.extract.linked_data import LinkedData, is_reference, types_of
from sitemapcrawl.records.media import Video

MAX_VIDEOS = 1000  # read from one page
MAX_TITLE = 100
MAX_DESCRIPTION = 2048
MAX_DURATION = 28_800

_NUMBER = r"(\d{1,9}(?:\.\d+)?)"
_ISO_DURATION = re.compile(
    rf"P?(?:0+Y)?(?:0+M)?(?:{_NUMBER}D)?(?:T(?:{_NUMBER}H)?(?:{_NUMBER}M)?(?:{_NUMBER}S)?)?"
)
_CLOCK_DURATION = re.compile(rf"()(?:(?:(\d{{1,9}}):)?(\d{{1,9}}):)?{_NUMBER}")
_VIDEO_FILE = re.compile(
    r"\.(?:3g2|3gp|asf|avi|divx|m2v|m3u8?|m4v|mkv|mov|mp4|mpd|mpe?g|og[gv]|webm|wmv)(?:\?|$)", re.IGNORECASE
)
_ATTRIBUTES = (
    "src",
    "data-src",
    "poster",
    "data-poster",
    "title",
    "aria-label",
    "autoplay",
    "loop",
    "controls",
)


def add_video_selectors(page: Page) -> None:
    sources = {"source": "source::attr(src)", "lazy_source": "source::attr(data-src)"}
    page.many("media_videos", "video", {name: f"@{name}" for name in _ATTRIBUTES} | sources)


def read_videos(clues: Clues, data: LinkedData) -> list[Video]:
    """Every video, whole or not: the ledger reports the fields that one lacks."""
    videos: list[Video] = []
    for video in list(_from_json_ld(clues, data))[:MAX_VIDEOS]:
        _merge(videos, video)
    described = len(videos)
    for video in [*_from_open_graph(clues), *_from_elements(clues)][:MAX_VIDEOS]:
        _merge(videos, video)
    # Open Graph and video elements have no words of their own, and take the page's.
    for video in videos[described:]:
        video.title = video.title or clues.meta("og:title") or clues.title
        video.description = video.description or clues.meta("og:description", "description")
    for video in videos:
        video.title = one_line(video.title, MAX_TITLE)
        video.description = one_line(video.description, MAX_DESCRIPTION)
    return videos


def parse_duration(text: str) -> int:
    """Seconds, from ISO 8601, `1:02:03` or a number. 0 where it is none of these, or out of range."""
    text = text.strip().upper().replace(",", ".")
    match = _CLOCK_DURATION.fullmatch(text) or _ISO_DURATION.fullmatch(text)
    if not match:
        return 0
    units = zip(match.groups(), (86_400, 3600, 60, 1), strict=True)
    seconds = round(sum(float(count) * unit for count, unit in units if count))
    return seconds if seconds <= MAX_DURATION else 0


def _from_json_ld(clues: Clues, data: LinkedData) -> Iterator[Video]:
    for node in data.nodes:
        if "VideoObject" in types_of(node) and not is_reference(node):
            yield Video(
                title=data.text(node, "name", "headline"),
                description=data.text(node, "description"),
                thumbnail_loc=clues.address(
                    data.url(node, "thumbnailUrl", "thumbnailURL", "thumbnail", "image")
                ),
                content_loc=clues.address(data.url(node, "contentUrl", "contentURL")),
                player_loc=clues.address(data.url(node, "embedUrl", "embedURL")),
                duration=parse_duration(data.text(node, "duration")),
                publication_date=w3c_date(data.text(node, "uploadDate", "datePublished")),
                expiration_date=w3c_date(data.text(node, "expires")),
            )


def _from_open_graph(clues: Clues) -> Iterator[Video]:
    """Several og:video tags are one video's formats, as they share the page's title and image."""
    formats: list[dict[str, str]] = []
    for name, content in clues.metas:
        if name.startswith("og:video"):
            field = name.removeprefix("og:video").lstrip(":") or "url"
            if not formats or formats[-1].get(field, content) != content:
                formats.append({})
            formats[-1][field] = content
    if not formats:
        return
    video = Video(
        thumbnail_loc=clues.address(clues.meta("og:image:secure_url", "og:image", "og:image:url")),
        duration=parse_duration(clues.meta("video:duration", "og:video:duration")),
        publication_date=w3c_date(clues.meta("video:release_date", "og:video:release_date")),
    )
    for form in formats:
        url = clues.address(form.get("secure_url") or form.get("url"))
        if _VIDEO_FILE.search(url) or form.get("type", "").lower().startswith("video/"):
            video.content_loc = video.content_loc or url
        else:
            video.player_loc = video.player_loc or url
    if video.content_loc or video.player_loc:
        yield video


def _from_elements(clues: Clues) -> Iterator[Video]:
    for element in clues.item.get_all("media_videos"):
        if element["controls"] is None and None not in (element["autoplay"], element["loop"]):
            continue  # a moving background, which nobody comes to watch
        sources = (clues.address(element[name]) for name in ("data-src", "src", "lazy_source", "source"))
        yield Video(
            title=element["title"] or element["aria-label"] or "",
            thumbnail_loc=clues.address(element["data-poster"] or element["poster"]),
            content_loc=next(filter(None, sources), ""),
        )


def _merge(videos: list[Video], new: Video) -> None:
    for index, known in enumerate(videos):
        if _same(known, new):
            videos[index] = Video(
                *(old or other for old, other in zip(astuple(known), astuple(new), strict=True))
            )
            return
    videos.append(new)


def _same(one: Video, other: Video) -> bool:
    if {one.content_loc, one.player_loc} & {other.content_loc, other.player_loc} - {""}:
        return True
    # One may name the file and the other the player. Two files with one poster are two videos.
    rivals = (one.content_loc and other.content_loc) or (one.player_loc and other.player_loc)
    return not rivals and one.thumbnail_loc == other.thumbnail_loc != ""

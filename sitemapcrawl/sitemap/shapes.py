"""Which elements an entry may hold, in which order, with which values: the schemas, made stricter."""

import re
from collections.abc import Iterator, Mapping
from math import inf

from sitemapcrawl.policy.hreflang import code_fault
from sitemapcrawl.sitemap import values
from sitemapcrawl.sitemap.faults import Problem
from sitemapcrawl.sitemap.reader import XML_SPACE, Element
from sitemapcrawl.sitemap.values import (
    Check,
    anything,
    date_problem,
    matching,
    number,
    one_of,
    url_problem,
    words,
)

_MISSPELT_NAMESPACE = re.compile(r"\{(?:\}|.*(?:sitemaps\.org|sitemap-(?:image|video|news)|w3\.org/.*xhtml))")


class Shape:
    """An element with a value, or with the children in `parts`."""

    def __init__(
        self,
        name: str,
        check: Check = anything,
        *,
        parts: tuple["Shape", ...] = (),
        required: bool = False,
        most: float = 1,
        ordered: bool = True,  # it keeps its place among its siblings
        extension: bool = False,  # it comes, in any order, after its other siblings
        attributes: Mapping[str, Check] | None = None,  # a name that ends in "!" is required
    ) -> None:
        self.name = name
        self.check = check
        self.required = required
        self.most = most
        self.ordered = ordered
        self.extension = extension
        self.attributes = {name.rstrip("!"): check for name, check in (attributes or {}).items()}
        self.required_attributes = [name[:-1] for name in attributes or () if name.endswith("!")]
        self.parts = {part.name: (inf if part.extension else at, part) for at, part in enumerate(parts)}
        self.required_parts = [part.name for part in parts if part.required]

    def problems(self, element: Element) -> Iterator[Problem]:
        if element.attributes or self.required_attributes:
            yield from self._attribute_problems(element)
        if self.parts or element.children:
            yield from self._part_problems(element)
        if not self.parts:
            if problem := self.check(element.text):
                yield Problem(element.line, f"<{self.name}> {problem}", element.text.strip(XML_SPACE))
        elif text := element.text.strip(XML_SPACE):
            yield Problem(element.line, f"<{self.name}> holds text outside its elements", text)

    def _attribute_problems(self, element: Element) -> Iterator[Problem]:
        for name, value in element.attributes.items():
            if name in self.attributes:
                if problem := self.attributes[name](value):
                    yield Problem(element.line, f"{name} of <{self.name}> {problem}", value)
            elif "}" not in name:
                yield Problem(element.line, f"<{self.name}> has an unknown attribute", name)
        for name in self.required_attributes:
            if name not in element.attributes:
                yield Problem(element.line, f"<{self.name}> lacks the attribute {name}")

    def _part_problems(self, element: Element) -> Iterator[Problem]:
        counts: dict[str, int] = {}
        reached, furthest = 0.0, ""
        for child in element.children:
            name = child.name
            if name not in self.parts:
                if self.name == "url" and is_foreign(name):
                    reached, furthest = inf, name
                else:
                    yield unknown_element(child, self.name)
                continue
            place, part = self.parts[name]
            counts[name] = count = counts.get(name, 0) + 1
            if count == part.most + 1:
                yield Problem(child.line, f"<{self.name}> has more than {part.most:,} <{name}>")
            if place >= reached:
                reached, furthest = place, name
            elif part.ordered:
                yield Problem(child.line, f"<{name}> is out of order", f"it must come before <{furthest}>")
            yield from part.problems(child)
        for name in self.required_parts:
            if name not in counts:
                yield Problem(element.line, f"<{self.name}> lacks <{name}>")


def is_foreign(name: str) -> bool:
    """Whether an element belongs to someone else's extension, which the protocol allows."""
    return name.startswith("{") and not _MISSPELT_NAMESPACE.match(name)


def unknown_element(element: Element, parent: str) -> Problem:
    if _MISSPELT_NAMESPACE.match(element.name):
        return Problem(element.line, "an element has the wrong namespace", f"<{element.name}>")
    return Problem(element.line, f"<{parent}> holds an unknown element", f"<{element.name}>")


def entry_shapes(now: float) -> dict[str, Shape]:
    past = values.past_date(now)
    lastmod = Shape("lastmod", past)
    url_parts = (
        Shape("loc", values.loc_problem, required=True),
        lastmod,
        Shape("changefreq", one_of(*values.CHANGEFREQS)),
        Shape("priority", number(0, 1)),
        _IMAGE,
        _VIDEO,
        _ALTERNATE,
        _news(now),
    )
    sitemap_parts = (Shape("loc", values.loc_problem, required=True, ordered=False), lastmod)
    return {"url": Shape("url", parts=url_parts), "sitemap": Shape("sitemap", parts=sitemap_parts)}


def _news(now: float) -> Shape:
    past = values.past_date(now)

    def recent(text: str) -> str:
        oldest = now - values.NEWS_SECONDS - values.CLOCK_SLACK
        return past(text) or ("is more than two days old" if values.instants(text)[1] < oldest else "")

    genre = "(PressRelease|Satire|Blog|OpEd|Opinion|UserGenerated)"
    language = matching("zh-cn|zh-tw|[a-z]{2,3}", "an ISO 639 code, zh-cn or zh-tw")
    publication = (
        Shape("news:name", words(), required=True),
        Shape("news:language", language, required=True),
    )
    parts = (
        Shape("news:publication", parts=publication, required=True),
        Shape("news:access", one_of("Subscription", "Registration")),
        Shape("news:genres", matching(f"{genre}(, *{genre})*", "a list of the schema's genres")),
        Shape("news:publication_date", recent, required=True),
        Shape("news:title", words(), required=True),
        Shape("news:keywords"),
        Shape(
            "news:stock_tickers", matching(r"(\w+:\w+(, *\w+:\w+){0,4})?", "up to five such as NASDAQ:AMAT")
        ),
    )
    return Shape("news:news", parts=parts, extension=True)


def _hreflang_problem(code: str) -> str:
    return f"is not a valid code ({fault})" if (fault := code_fault(code)) else ""


_YES_NO = matching("yes|Yes|YES|no|No|NO", "yes or no")
_DURATION = number(1, 28_800, whole=True)
_RELATIONSHIP = {"relationship!": one_of("allow", "deny")}

_IMAGE = Shape(
    "image:image",
    most=1000,
    extension=True,
    parts=(
        Shape("image:loc", url_problem, required=True),
        Shape("image:caption"),
        Shape("image:geo_location"),
        Shape("image:title"),
        Shape("image:license"),
    ),
)

_TV_SHOW = (
    Shape("video:show_title", required=True),
    Shape("video:video_type", one_of("full", "preview", "clip", "interview", "news", "other"), required=True),
    Shape("video:episode_title"),
    Shape("video:season_number", number(1, inf, whole=True)),
    Shape("video:episode_number", number(1, inf, whole=True)),
    Shape("video:premier_date", date_problem),
)

_PRICE = {
    "currency": matching("[A-Z]{3}", "an ISO 4217 code"),
    "type": one_of("purchase", "PURCHASE", "rent", "RENT"),
    "resolution": one_of("sd", "SD", "hd", "HD"),
}

_VIDEO = Shape(
    "video:video",
    most=inf,
    extension=True,
    parts=(
        Shape("video:thumbnail_loc", url_problem, required=True),
        Shape("video:title", words(100), required=True),
        Shape("video:description", words(2048), required=True),
        Shape("video:content_loc", url_problem),
        Shape("video:player_loc", url_problem, attributes={"allow_embed": _YES_NO, "autoplay": anything}),
        Shape("video:duration", _DURATION),
        Shape("video:expiration_date", date_problem),
        Shape("video:rating", number(0, 5)),
        Shape("video:content_segment_loc", url_problem, most=inf, attributes={"duration": _DURATION}),
        Shape("video:view_count", number(0, inf, whole=True)),
        Shape("video:publication_date", date_problem),
        Shape("video:tag", most=32),
        Shape("video:category", words(256)),
        Shape("video:family_friendly", _YES_NO),
        Shape(
            "video:restriction",
            matching("([A-Z]{2}( +[A-Z]{2})*)?", "a list of ISO 3166 codes"),
            attributes=_RELATIONSHIP,
        ),
        Shape("video:gallery_loc", attributes={"title": anything}),
        Shape("video:price", most=inf, attributes=_PRICE),
        Shape("video:requires_subscription", _YES_NO),
        Shape("video:uploader", attributes={"info": url_problem}),
        Shape("video:tvshow", parts=_TV_SHOW),
        Shape(
            "video:platform",
            matching("((web|mobile|tv)( (web|mobile|tv))*)?", "a list of web, mobile and tv"),
            attributes=_RELATIONSHIP,
        ),
        Shape("video:live", _YES_NO),
        Shape("video:id", most=inf, attributes={"type!": anything}),
    ),
)

_ALTERNATE = Shape(
    "xhtml:link",
    matching(r"\s*", "empty"),
    most=inf,
    extension=True,
    attributes={
        "rel!": anything,
        "href!": url_problem,
        "hreflang": _hreflang_problem,
        **dict.fromkeys(("media", "type", "title"), anything),
    },
)

"""HTML in which a string is text unless it was built here, and the pieces that the page repeats."""

from collections.abc import Iterable, Sequence
from html import escape

from sitemapcrawl.report.text import printable, short_url

ROWS_UNFOLDED = 8


class Html(str):
    """Markup. Any other string is escaped on its way into the page."""


def join(*parts: str) -> Html:
    return Html("".join([part if isinstance(part, Html) else escape(printable(part)) for part in parts]))


def tag(name: str, /, *children: str, **attributes: str) -> Html:
    """`name` may carry classes, as in `td.number`. An underscore in an attribute's name becomes a dash."""
    name, *classes = name.split(".")
    if classes:
        attributes["class"] = " ".join(classes)
    written = "".join([f' {key.replace("_", "-")}="{escape(value)}"' for key, value in attributes.items()])
    return Html(f"<{name}{written}>{join(*children)}</{name}>")


def link(url: str, site: str) -> Html:
    """Only an http or https URL can be clicked."""
    if url.startswith(("http://", "https://")):
        return tag("a.url", short_url(url, site, 200), href=url)
    return tag("span.url", short_url(url, site, 200))


def section(name: str, title: str, *children: str) -> Html:
    return tag("section", tag("h2", title), *children, id=name)


def hint(*children: str) -> Html:
    return tag("p.hint", *children)


def listing(rows: Iterable[Sequence[str]], total: int, sheet: str) -> Html:
    """A list of two-part rows, folded after the first few. It says how many of `total` it leaves to a CSV."""
    items = [tag("li", *(tag("div", part) for part in row)) for row in rows]
    parts = [tag("ul.rows", *items[:ROWS_UNFOLDED])]
    if rest := items[ROWS_UNFOLDED:]:
        parts.append(tag("details", tag("summary", f"{len(rest):,} more"), tag("ul.rows", *rest)))
    if total > len(items):
        parts.append(
            hint(f"This page has {len(items):,} of the {total:,}. ", download(sheet), " has them all.")
        )
    return join(*parts)


def download(name: str) -> Html:
    return tag("a", name, href=name)

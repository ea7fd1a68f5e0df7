"""Sections of a site: traps, each with the real pages that it hides, and honest families that look like them.

A section is a function from a path and its parsed query to a page, or None for 404.
"""

import base64
import calendar
import datetime
import random
import re
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.support.server import html

DAY = datetime.timedelta(1)


def prose(seed, words=12):
    """Made-up words, different for each seed."""
    rng = random.Random(str(seed))
    return " ".join("".join(rng.choices("bdfgklmnprstaeiou", k=7)) for _ in range(words))


def anchors(links):
    return "".join(f'<li><a href="{href}">{text}</a>' for href, text in links)


@dataclass
class Section:
    entry: str
    real: set  # the paths that must be listed
    answer: object
    spare: int = 0  # how many others may be

    def owns(self, path):
        return re.split("[/?]", path)[1] == re.split("[/?]", self.entry)[1]


def site_of(*sections):
    def answer(hit):
        parts = urlsplit(hit.path)
        if parts.path == "/":
            return html(*(section.entry for section in sections), text="Welcome")
        for section in sections:
            if section.owns(hit.path):
                return section.answer(parts.path, dict(parse_qsl(parts.query)))
        return None

    return answer


def month_calendar():
    """Months and days without end. Events have pages of their own, some of them years away."""
    events = {
        (2026, 3, 14): "fair",
        (2026, 4, 2): "concert",
        (2024, 11, 5): "lecture",
        (2029, 6, 1): "reunion",
    }

    def answer(path, query):
        parts = path.split("/")[2:]
        if parts[0] == "event":
            return html("/calendar/", text=prose(parts[1]))
        year, month, *day = map(int, parts) if parts[0] else (2026, 3)
        found = [name for date, name in events.items() if date[: 2 + len(day)] == (year, month, *day)]
        text = anchors((f"/calendar/event/{name}", name) for name in found) or "No events."
        if day:
            date = datetime.date(year, month, day[0])
            links = [f"/calendar/{near:%Y/%m/%d}" for near in (date - DAY, date + DAY)]
            return html(*links, f"/calendar/{date:%Y/%m}", text=f"{date:%A %d %B %Y} {text}")
        first = datetime.date(year, month, 1)
        days = range(1, calendar.monthrange(year, month)[1] + 1)
        grid = anchors((f"/calendar/{first:%Y/%m}/{day:02}", day) for day in days)
        links = [f"/calendar/{near:%Y/%m}" for near in (first - DAY, first + 31 * DAY)]
        return html(*links, text=f"{first:%B %Y} {grid} {text}")

    return Section(
        "/calendar/", {"/calendar/", *(f"/calendar/event/{name}" for name in events.values())}, answer, 12
    )


def day_calendar():
    """It never says that a day is empty, has its events inline, and a sidebar that keeps changing."""
    start = datetime.date(2020, 5, 1)
    busy = {start + DAY * offset for offset in (-150, -40, 3, 4, 90, 200)}

    def answer(path, query):
        date = datetime.date.fromisoformat(query["date"]) if query else start
        links = [f"?date={near}" for near in (date - DAY, date + DAY)]
        tip = prose(date.toordinal() % 3, 3)
        return html(*links, text=f"Diary for {date}. {prose(date) if date in busy else ''} Tip: {tip}")

    return Section("/diary", {"/diary", *(f"/diary?date={date}" for date in busy)}, answer, 8)


def offset_calendar():
    """No date in its URLs."""

    def answer(path, query):
        week = int(query.get("w", 2900))
        return html(f"?w={week - 1}", f"?w={week + 1}", text=f"Rota for week {week}")

    return Section("/rota", {"/rota"}, answer, 3)


FACETS = {
    "colour": ["red", "green", "blue", "black", "white"],
    "size": ["s", "m", "l", "xl"],
    "brand": ["acme", "bolt", "crux", "dyno", "echo"],
    "cloth": ["wool", "silk", "hemp"],
    "rating": ["1", "2", "3", "4"],
    "sale": ["yes", "no"],
}
SORTS = ["name", "price", "new"]


def _products(count):
    rng = random.Random(1)
    return [{name: rng.choice(values) for name, values in FACETS.items()} for _ in range(count)]


def _matching(products, chosen, sort):
    found = [n for n, one in enumerate(products) if all(one[name] == value for name, value in chosen.items())]
    if sort:
        random.Random(sort).shuffle(found)
    return found


def faceted_shop(count=240, per_page=8):
    """Only "next" leads through the plain list, so that filters show many products before it does."""
    products = _products(count)

    def answer(path, query):
        if path != "/shop":
            return html("/shop", text=prose(path))
        page = int(query.pop("page", 1))
        found = _matching(
            products, {name: query[name] for name in query if name in FACETS}, query.get("sort")
        )
        options = [(name, value) for name, values in (FACETS | {"sort": SORTS}).items() for value in values]
        links = [(f"/shop?{urlencode(query | {name: value})}", value) for name, value in options]
        links += [(f"/shop/item/{n}", prose(n, 2)) for n in found[(page - 1) * per_page : page * per_page]]
        if page * per_page < len(found):
            links.append((f"/shop?{urlencode(query | {'page': page + 1})}", "next"))
        return html(text=f"{len(found) or 'No'} products {anchors(links)}")

    pages = {f"/shop?page={page}" for page in range(2, count // per_page + 1)}
    return Section("/shop", {"/shop", *pages, *(f"/shop/item/{n}" for n in range(count))}, answer, 250)


def path_facets(count=60):
    products = _products(count)

    def answer(path, query):
        parts = [part for part in path.split("/")[2:] if part]
        if parts[:1] == ["item"]:
            return html("/store/", text=prose(path))
        chosen = dict(part.split("-") for part in parts)
        links = [
            (f"{name}-{value}/", value) for name in FACETS if name not in chosen for value in FACETS[name]
        ]
        links += [(f"/store/item/{n}", prose(n, 2)) for n in _matching(products, chosen, "")]
        return html(text=anchors(links))

    return Section("/store/", {"/store/", *(f"/store/item/{n}" for n in range(count))}, answer, 150)


def deepening(name="docs", echo=False):
    """Every path below a page answers with that page, whose links are relative."""
    real = {f"/{name}/", *(f"/{name}/topic{n}/" for n in range(20))}

    def answer(path, query):
        page = max((one for one in real if path.startswith(one)), key=len)
        text = prose(page) + (f" You are here: {path}" if echo else "")
        return html(*sorted(real), "more/", "print/", text=text)

    return Section(f"/{name}/", real, answer, 45 if echo else 0)


def sessions(count=150):
    """A new id on every link."""
    rng = random.Random(2)

    def answer(path, query):
        number = int(path.rpartition("/")[2])
        near = {0, number // 2, *(one for one in range(3 * number + 1, 3 * number + 4) if one < count)}
        return html(
            *(f"/club/{n}?vz={base64.urlsafe_b64encode(rng.randbytes(12)).decode()}" for n in near),
            text=f"Club page {number}",
        )

    return Section("/club/0", {f"/club/{n}" for n in range(count)}, answer)


def lone_session(count=100):
    """Each page links to one other with a new id."""
    rng = random.Random(3)

    def answer(path, query):
        find = f"/help/find?rk={rng.randbytes(8).hex()}"
        pages = [f"/help/{n}" for n in range(count)] if path == "/help/" else []
        return html(*pages, find, text=prose(path))

    return Section("/help/", {"/help/", "/help/find", *(f"/help/{n}" for n in range(count))}, answer)


def past_the_end(name, after, last=12):
    """`after` is what a page past the last shows: a "notice", "nothing", or the "last" page again."""

    def answer(path, query):
        if path != f"/{name}":
            return html(text=prose(path))
        page = int(query.get("page", 1))
        shown = min(page, last) if after == "last" else page
        posts = [(f"/{name}/post/{n}", prose(n, 3)) for n in (2 * shown, 2 * shown + 1) if shown <= last]
        text = anchors(posts) or ("No results." if after == "notice" else "")
        return html(f"/{name}?page={page + 1}", text=f"Page {page}, from item {2 * page} {text}")

    posts = {f"/{name}/post/{n}" for n in range(2, 2 * last + 2)}
    pages = {f"/{name}?page={page}" for page in range(2, last + 1)}
    return Section(f"/{name}", {f"/{name}", *posts, *pages}, answer, after == "nothing")


def endless_tags(count=40):
    """Many short lists, each of which goes on for ever."""
    tags = [prose(n, 1) for n in range(count)]

    def answer(path, query):
        if path == "/tags/":
            return html(*(f"/tags/{tag}/page/1" for tag in tags), text="Tags")
        page = int(path.rpartition("/")[2])
        return html(str(page + 1), text=prose(path) if page < 3 else "Nothing found.")

    return Section("/tags/", {"/tags/", *(f"/tags/{tag}/page/{n}" for tag in tags for n in (1, 2))}, answer)


def chain(paths, text, tail=None):
    """Each page links only to its neighbours. `tail` answers for the paths that are not among them."""
    places = {path: place for place, path in enumerate(paths)}

    def answer(path, query):
        url = f"{path}?{urlencode(query)}" if query else path
        if url not in places:
            return tail(url) if tail else None
        place = places[url]
        return html(*paths[max(place - 1, 0) : place + 2], text=text(place))

    return Section(paths[0], set(paths), answer)


def catalogue(count=450):
    return chain([f"/item?id={n}" for n in range(count)], lambda n: f"Item {n}")


def bare_chain(count=450):
    return chain([f"/p/{n}" for n in range(count)], lambda n: "")


def photos(count=150):
    paths = [f"/photo?ref={random.Random(n).getrandbits(48):012x}" for n in range(count)]
    return chain(paths, lambda n: f'Photo <img src="/img/{n}.jpg">')


def numbered_stories(count=160):
    """Real pages that differ only in a number, in a list that goes on past its end."""

    def tail(url):
        return html(f"/stories?page={int(url.rpartition('=')[2]) + 1}", text="Stories")

    section = chain([f"/stories?page={n}" for n in range(1, count)], lambda n: f"Stories: tale {n}", tail)
    answer = section.answer
    section.answer = lambda path, query: answer(path, query).replace(
        "</body>", f'<a href="/stories?page={count}">link</a></body>' * (query == {"page": str(count - 1)})
    )
    section.spare = 2
    return section


def archive_with_gaps(days=520):
    """More than a year with no post."""
    paths = [f"/log/{datetime.date(2019, 1, 1) + DAY * n:%Y/%m/%d}" for n in range(days)]
    return chain(paths, lambda n: "No posts on this day." if 20 < n < days - 20 else prose(n))


def known_archive(count=260):
    """Its posts are all linked from its first page, and it is sorted, which looks like a facet."""

    def answer(path, query):
        if path != "/blog":
            return html(text=f"Post {path.rpartition('/')[2]}")
        if not query:
            return html(*(f"/blog/{n}" for n in range(count)), "/blog?lang=en&page=0", text="All posts")
        page = int(query["page"])
        onward = [f"/blog?lang=en&page={page + 1}"] * (page + 1 < count)
        return html(f"/blog/{page}", *onward, text=f"Page {page}") if page < count else None

    pages = {f"/blog?lang=en&page={n}" for n in range(count)}
    return Section("/blog", {"/blog", *pages, *(f"/blog/{n}" for n in range(count))}, answer)


def grid(books=20, chapters=20):
    """Two parameters whose values recur in every combination."""

    def answer(path, query):
        if not query:
            return html(*(f"?book={n}" for n in range(books)), text="Books")
        links = [f"?book={query['book']}&ch={n}" for n in range(chapters)] if "ch" not in query else ["/read"]
        return html(*links, text=f"Book {query['book']} chapter {query.get('ch')}")

    pages = {
        f"/read?book={book}{ch}"
        for book in range(books)
        for ch in ["", *(f"&ch={n}" for n in range(chapters))]
    }
    return Section("/read", {"/read", *pages}, answer)


def tree(depth=8):
    """Folders with the same two names at every level, and no text."""
    paths = level = ["/tree/"]
    for _ in range(depth):
        level = [f"{path}{name}/" for path in level for name in ("left", "right")]
        paths = paths + level
    real = set(paths)

    def answer(path, query):
        children = [child for child in (f"{path}left/", f"{path}right/") if child in real]
        return html(*children, text=f"Folder {path}") if path in real else None

    return Section("/tree/", real, answer)


TRAPS = {
    "calendar of months and days": month_calendar,
    "calendar of days in the query": day_calendar,
    "calendar without dates": offset_calendar,
    "facets and sort orders": faceted_shop,
    "facets in the path": path_facets,
    "relative links that deepen": deepening,
    "the same, naming their path": lambda: deepening("guide", echo=True),
    "session id on every link": sessions,
    "session id on one link": lone_session,
    "pages past the end: a notice": lambda: past_the_end("news", "notice"),
    "pages past the end: empty": lambda: past_the_end("wire", "nothing"),
    "pages past the end: the last again": lambda: past_the_end("feed", "last"),
    "40 lists past their ends": endless_tags,
}
LOOK_ALIKES = {
    "catalogue under ?id=": catalogue,
    "chain with no text": bare_chain,
    "photos under random ids": photos,
    "pages that differ in a number": numbered_stories,
    "date archive with a long gap": archive_with_gaps,
    "archive of posts linked elsewhere": known_archive,
    "books and chapters": grid,
    "tree of repeated names": tree,
}

"""Learning session ids under unknown names: places in a URL whose value makes no difference to the page."""

from dataclasses import dataclass, field

from sitemapcrawl.records.content import Content
from sitemapcrawl.urls.families import escape, local
from sitemapcrawl.urls.keys import hash64
from sitemapcrawl.urls.tokens import Slot

_REPEATS = 8  # pages that came again under another value
_DIFFERENT_PAGES = 3  # among those
_DIFFERENT_VALUES = 6  # fewer may be a choice, such as a layout
_LONE_REPEATS = 40  # where only one page has the id
_MOST_PAGES = 2_000  # remembered in all; an id that every link has is learned well before


def fingerprint(slot: Slot, content: Content, text: str) -> int:
    """The same for a page under any value of the slot."""
    carrying = _carrying(slot, content)
    if not _spreads(slot, content) and (len(carrying) != 1 or not text):
        # It may be a gallery, whose pages differ only in their pictures. Only the digest has those.
        return content.digest
    links = sorted({slot.removed_from(href) for href in content.hrefs})
    said = f"{content.title} {text}".replace(slot.value, "")
    return hash64(f"{said} {links}")


def lone_pattern(slot: Slot) -> str:
    """Finds the slot on one path only."""
    return f"{escape(local(slot.without).partition('?')[0])}.*{slot.pattern}" if slot.name else slot.pattern


@dataclass(slots=True)
class _Page:
    fingerprint: int
    value: str
    repeats: int = 0
    varies: bool = False
    spreads: bool = False
    values: tuple[str, ...] = ()  # the first few others


@dataclass
class SessionEvidence:
    _pages: dict[str, dict[str, _Page]] = field(default_factory=dict)
    _size: int = 0

    def weigh(self, slot: Slot, content: Content, page_fingerprint: int) -> str:
        """Add a fetched page. Returns the pattern of a slot that is now known to be a session id."""
        pages = self._pages.get(slot.pattern, {})
        page = pages.get(slot.without)
        if page is None:
            self._add(slot, _Page(page_fingerprint, slot.value, spreads=_spreads(slot, content)))
            return ""
        if page.value == slot.value or content.shell:
            return ""
        page.varies |= page.fingerprint != page_fingerprint
        page.repeats += 1
        page.values = (*page.values, slot.value)[:_DIFFERENT_VALUES]
        if page.varies:
            return ""
        if page.repeats >= _LONE_REPEATS and slot.name:
            return lone_pattern(slot)
        same = [one for one in pages.values() if one.repeats and one.spreads and not one.varies]
        is_proven = (
            len({one.fingerprint for one in same}) >= _DIFFERENT_PAGES or page.repeats >= _LONE_REPEATS
        ) and sum(one.repeats for one in same) >= _REPEATS
        is_proven &= len({value for one in same for value in (one.value, *one.values)}) >= _DIFFERENT_VALUES
        # A few pages change at every request, as with a clock on them.
        return (
            slot.pattern if is_proven and sum(one.varies for one in pages.values()) * 4 <= len(same) else ""
        )

    def fetched(self, pattern: str) -> list[str]:
        """The pages that were fetched with something in that slot, each without it."""
        return list(self._pages.get(pattern, ()))

    def _add(self, slot: Slot, page: _Page) -> None:
        if self._size >= _MOST_PAGES:
            # Those that never came again go first.
            kept = {
                pattern: {url: one for url, one in pages.items() if one.repeats}
                for pattern, pages in self._pages.items()
            }
            self._pages = {pattern: pages for pattern, pages in kept.items() if pages}
            self._size = sum(map(len, self._pages.values()))
            if self._size > _MOST_PAGES // 2:
                self._pages, self._size = {}, 0
        self._pages.setdefault(slot.pattern, {})[slot.without] = page
        self._size += 1


def _carrying(slot: Slot, content: Content) -> list[str]:
    return [href for href in content.hrefs if slot.removed_from(href) != href]


def _spreads(slot: Slot, content: Content) -> bool:
    """Whether the page hands the slot on to other pages, as a site does with a session id."""
    own = local(slot.without)
    others = (slot.removed_from(href) for href in _carrying(slot, content))
    return any(not own.endswith(local(href) if "://" in href else href.lstrip(".")) for href in others)

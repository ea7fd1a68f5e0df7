"""The state document that every kind of portal URL maps to, and what makes two of them the same."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias, cast

from lxml import etree

Element: TypeAlias = etree._Element  # lxml's public name for the type, in spite of the underscore

NAVIGATIONAL = "state[@type='navigational']"

_DEFAULTS = {"portlet-mode": "view", "window-state": "normal"}
_ORDER = ("selection", "locale", "portlet-mode", "window-state", "renderparameters")
# These record how the visitor came to a page, even where a sheet keeps them.
_HISTORY = frozenset({"mapping", "referer.url", "referer.host"})


def finder(path: str) -> Callable[[Element], list[Element]]:
    """Like `findall`, which is several times slower for a path with a condition."""
    return cast("Callable[[Element], list[Element]]", etree.XPath(path, regexp=False))


_SELECTIONS = finder(f"{NAVIGATIONAL}/selection")


def new_state(page: str) -> tuple[Element, Element]:
    """A document that selects the page, and its `state` element."""
    document = etree.Element("root")
    state = etree.SubElement(document, "state", type="navigational")
    etree.SubElement(state, "selection", {"selection-node": page})
    return document, state


def add_text(state: Element, tag: str, text: str, **attributes: str) -> None:
    etree.SubElement(state, tag, attributes).text = text


def add_parameter(state: Element, name: str, values: Iterable[str], **owner: str) -> None:
    """Add values to a render parameter of a `portlet`, or of a shared `scope`."""
    parameter = _child(_child(state, "renderparameters", owner), "param", {"name": name})
    for value in values:
        add_text(parameter, "value", value)


def parameters(group: Element) -> Iterator[tuple[str, list[str]]]:
    for parameter in group.iterfind("param"):
        yield parameter.get("name", ""), [value.text or "" for value in parameter.iterfind("value")]


def selected_page(document: Element) -> str:
    for selection in _SELECTIONS(document):
        return selection.get("selection-node") or selection.get("uri", "")
    return ""


def tidy(element: Element) -> None:
    """Give equal states one form: no indentation, no defaults, no empty groups, and a fixed order."""
    kept = []
    for child in element.iterchildren(etree.Element):
        tidy(child)
        child.tail = None
        is_default = _DEFAULTS.get(str(child.tag)) == (child.text or "").lower()
        if not is_default and not (child.tag == "renderparameters" and not len(child) and not child.text):
            kept.append(child)
    if element.tag in ("state", "renderparameters"):
        kept.sort(key=_place)
    element[:] = kept
    if element.tag != "value" and (element.text or "").isspace():
        element.text = None


def facts(document: Element) -> list[str]:
    """What a tidy document says about the page to show, one statement an item."""
    return [fact for state in document for child in state for fact in _facts(child, "")]


def to_xml(document: Element) -> str:
    return etree.tostring(document, encoding="unicode", pretty_print=True)


def _facts(element: Element, prefix: str) -> Iterator[str]:
    if element.tag in _HISTORY or element.get("name") in _HISTORY:
        return
    fact = f"{prefix}/{element.tag!s}{sorted(element.items())}{element.text or ''}"
    if element.tag != "renderparameters" or element.text:
        yield fact
    for child in element:
        yield from _facts(child, fact)


def _place(element: Element) -> tuple[int, str, list[tuple[str, str]]]:
    tag = str(element.tag)
    return _ORDER.index(tag) if tag in _ORDER else len(_ORDER), tag, sorted(element.items())


def _child(parent: Element, tag: str, attributes: dict[str, str]) -> Element:
    for child in parent.iterfind(tag):
        if dict(child.attrib) == attributes:
            return child
    return etree.SubElement(parent, tag, attributes)

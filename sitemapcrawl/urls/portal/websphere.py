"""WebSphere Portal and HCL Digital Experience: <path>/!ut/p/<codec>/<state>[/<delta>][/<suffix>]"""

import re
from copy import copy
from urllib.parse import unquote

from lxml import etree

from sitemapcrawl.urls.normalize import origin_of
from sitemapcrawl.urls.portal import WEBSPHERE
from sitemapcrawl.urls.portal.address import Address
from sitemapcrawl.urls.portal.codec import Undecodable, decode_state, encode_state, from_base64
from sitemapcrawl.urls.portal.document import NAVIGATIONAL, Element, finder, selected_page
from sitemapcrawl.urls.portal.names import CODECS, to_document, to_tree
from sitemapcrawl.urls.portal.recent import Recent

_TAIL = re.compile(
    r"(?P<codec>[^/]*)/?(?P<state>[^/]*)"
    r"(?:/(?:d[zl]\d?/d\d|delta/base64xml)/(?P<delta>[^/]*))?/?(?P<suffix>.*)",
    re.DOTALL,
)
_NO_CHANGE = "/gA!!/gAA!/gA!!"
_SELECT = re.compile(r"(?:/gIA!/QKwA/(?:4NlE|4JkE|YBvw)|/wIw!/QGwBwMA!/4IUE)/([\w.-]+)", re.ASCII)
_LOCALE = re.compile(r"(?:/ICRiSQ!!/wGkAJFsA/4NWqiA!!|/IGJJ/wDMAFkAEgA!!/4NVE)/([\w-]+)", re.ASCII)
_ACTION_SUFFIX = re.compile(r"(?:^|/)pw/[^/]*/(?:act|res)(?:/|$)|(?:^|/)p0/.*=(?:LA|NJ)", re.DOTALL)
_RENDER_SUFFIX = re.compile(r"p0/I[^=/]*=C[^=/]*(?:=(?:[EM][^=/]*)?)*/?")
_PAGE_ID = re.compile(r"Z?6_")
_NAVIGATIONAL_STATES = finder(NAVIGATIONAL)
_SHARED_PARAMETERS = finder(f"{NAVIGATIONAL}[selection/@selection-node]/renderparameters[@scope]")

# Most links of a page are the page's own state, each with another delta.
_documents: Recent[Element] = Recent()


def read(url: str) -> Address:
    path, mark, query = url.partition("?")
    front, tail = WEBSPHERE.split(path, maxsplit=1)
    parts = _TAIL.match(tail)
    assert parts  # every group is optional
    codec, suffix = parts["codec"], parts["suffix"]
    if codec not in CODECS:
        raise Undecodable(f"its codec is none of {', '.join(CODECS)}")
    document = _decoded(parts["state"], codec)
    states = _NAVIGATIONAL_STATES(document)
    delta = _delta_text(parts["delta"])
    action = _action(delta, unquote(suffix), has_target=len(document) > len(states[:1]))
    if not action and not states:
        raise Undecodable("it holds no navigational state")
    opaque = "" if action or _apply(delta, states[0]) else "delta"
    if not opaque and suffix and not _RENDER_SUFFIX.fullmatch(unquote(suffix)):
        opaque = "suffix"
    page = selected_page(document)
    _drop_other_pages(document, page)

    def build(reduced: Element) -> str:
        slash = "" if codec == "kcxml" and not suffix else "/"
        return f"{front}/!ut/p/{codec}/{encode_state(to_tree(reduced, codec))}{slash}{suffix}{mark}{query}"

    unapplied = parts["delta"] or "" if action or opaque else ""
    place = _area(front) if page else front
    return Address(document, build, action, opaque, f"{place} {unapplied} {suffix.rstrip('/')}{mark}{query}")


def _decoded(state: str, codec: str) -> Element:
    key = f"{codec}/{state}"
    if (document := _documents.get(key)) is None:
        document = to_document(decode_state(unquote(state)), codec)
        _documents.put(key, document, len(key) + len(etree.tostring(document)))
    return copy(document)  # lxml copies the whole tree


def _area(front: str) -> str:
    """One page goes under several friendly paths, or none. Only the logged-in area is another place."""
    origin = origin_of(front)
    return f"{origin}/myportal" if "/myportal/" in f"{front}/" else origin


def _delta_text(delta: str | None) -> str:
    if not delta:
        return _NO_CHANGE
    try:
        return from_base64(unquote(delta)).decode("latin-1")
    except Undecodable:
        return ""


def _action(delta: str, suffix: str, *, has_target: bool) -> str:
    if has_target:
        return "its state has an action or resource target"
    if "/sa." in delta:
        return "its delta names an action"
    return "its suffix names an action or a resource" if _ACTION_SUFFIX.search(suffix) else ""


def _apply(delta: str, state: Element) -> bool:
    """Change the state as the delta says, if it is one that is understood."""
    if page := _SELECT.fullmatch(delta):
        if state.find(f"selection[@selection-node='{page[1]}']") is None:
            # The portlets and page parameters belong to the page that is being left.
            state[:] = [child for child in state if child.tag != "selection" and not child.get("portlet")]
            state.insert(0, etree.Element("selection", {"selection-node": page[1]}))
    elif locale := _LOCALE.fullmatch(delta):
        state[:] = [child for child in state if child.tag != "locale"]
        etree.SubElement(state, "locale").text = locale[1]
    else:
        return delta == _NO_CHANGE
    return True


def _drop_other_pages(document: Element, page: str) -> None:
    """Shared parameters whose scope is another page say nothing about this one."""
    for group in _SHARED_PARAMETERS(document):
        scope, state = group.get("scope", ""), group.getparent()
        if _PAGE_ID.match(scope) and scope != page and state is not None:
            state.remove(group)

"""Apache Pluto 3, which keeps its state in path segments. Names and values stay escaped.

`__pd<id>;<n>` gives a portlet a number, by which `__pm<n>;<mode>`, `__ws<n>;<state>` and the parameters
`__rp<n>;<name>:<value>...` (its own) and `__sp<n>;<name>:<value>...` (shared) refer to it.
"""

import re

from sitemapcrawl.urls.portal.address import Address
from sitemapcrawl.urls.portal.document import (
    NAVIGATIONAL,
    Element,
    add_parameter,
    add_text,
    new_state,
    parameters,
)

_ACTION = re.compile(r"/__(?:ac|aa|pa|av|rs|ri|cl|rv)")
_PORTLET = re.compile(r"__pd(.+);(\d+)")
_STATE = re.compile(r"__(pm|ws|rp|sp)(\d+);(.+)")
_TAGS = {"pm": "portlet-mode", "ws": "window-state"}


def read(url: str) -> Address:
    path, mark, query = url.partition("?")
    page = path.partition("/__")[0]
    segments = [segment for segment in path[len(page) :].split("/") if segment]
    document, state = new_state(page)
    if action := _ACTION.search(path):
        return Address(document, lambda _: url, f"its path has {action[0][1:]}")
    portlets = {found[2]: found[1] for found in map(_PORTLET.fullmatch, segments) if found}
    for segment in segments:
        if _PORTLET.fullmatch(segment):
            continue
        found = _STATE.fullmatch(segment)
        if not found or found[2] not in portlets:
            # Another version's spelling. It is no action, so it can be fetched as it stands.
            return Address(document, lambda _: url)
        kind, portlet = found[1], portlets[found[2]]
        if kind in _TAGS:
            add_text(state, _TAGS[kind], found[3], portlet=portlet)
        else:
            name, *values = found[3].split(":")
            add_parameter(state, name, values, portlet=portlet, **{"scope": "global"} if kind == "sp" else {})
    return Address(document, lambda reduced: "/".join([page, *_segments(reduced)]) + mark + query)


def _segments(document: Element) -> list[str]:
    elements = document.findall(f"{NAVIGATIONAL}/*[@portlet]")
    portlets = sorted({element.get("portlet", "") for element in elements})
    segments = [f"__pd{portlet};{number}" for number, portlet in enumerate(portlets)]
    for element in elements:
        number = portlets.index(element.get("portlet", ""))
        segments += [f"__{kind}{number};{element.text}" for kind, tag in _TAGS.items() if tag == element.tag]
        start = f"__{'sp' if element.get('scope') else 'rp'}{number};"
        segments += [start + ":".join([name, *values]) for name, values in parameters(element)]
    return segments

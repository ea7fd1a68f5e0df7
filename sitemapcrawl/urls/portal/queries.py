"""Liferay and uPortal, which keep their state in the query. Names and values stay escaped."""

from sitemapcrawl.urls.portal.address import Address, with_query
from sitemapcrawl.urls.portal.document import (
    NAVIGATIONAL,
    Element,
    add_parameter,
    add_text,
    new_state,
    parameters,
)

_LIFERAY_STATES = {"p_p_mode": "portlet-mode", "p_p_state": "window-state"}
_LIFERAY_INTERNAL = frozenset(
    {"p_auth", "p_p_auth", "p_p_col_id", "p_p_col_pos", "p_p_col_count", "p_l_back_url", "p_p_lifecycle"}
)
_LIFERAY_WAYS_BACK = ("redirect", "backURL")  # each holds the URL before it, so they nest without end
_UPORTAL_STATES = {"pCm": "portlet-mode", "pCs": "window-state"}


def read_liferay(url: str) -> Address:
    path, pairs = _split(url)
    first = {name: value for name, value, _ in reversed(pairs)}
    portlet = first.get("p_p_id", "")
    prefix = f"_{portlet}_"
    document, state = new_state(first.get("p_l_id") or path)
    others = []
    for name, value, written in pairs:
        is_own = bool(portlet) and name.startswith(prefix)
        if name in _LIFERAY_STATES:
            add_text(state, _LIFERAY_STATES[name], value, portlet=portlet)
        elif name in _LIFERAY_INTERNAL or (is_own and name.removeprefix(prefix) in _LIFERAY_WAYS_BACK):
            add_text(state, "internal", value, name=name)
        elif is_own:
            add_parameter(state, name.removeprefix(prefix), [value], portlet=portlet)
        elif name.startswith("p_r_p_"):
            add_parameter(state, name.removeprefix("p_r_p_"), [value], scope="global")
        elif name not in ("p_l_id", "p_p_id"):
            others.append(written)

    def build(reduced: Element) -> str:
        page = [f"p_l_id={first['p_l_id']}"] if "p_l_id" in first else []
        kept = _pairs(reduced, _LIFERAY_STATES, prefix)
        target = [f"p_p_id={portlet}"] if portlet and (kept or others) else []
        return with_query(path, page + target + kept + others)

    phases = [value for name, value, _ in pairs if name == "p_p_lifecycle" and value not in ("", "0")]
    action = f"p_p_lifecycle={phases[0]}" if phases else "p_p_action=1" if "p_p_action=1" in others else ""
    return Address(document, build, action)


def read_uportal(url: str) -> Address:
    path, pairs = _split(url)
    target = [written for name, _, written in pairs if name == "pCt"]
    portlet = target[0].removeprefix("pCt=") if target else path.partition("/p/")[2].partition("/")[0]
    document, state = new_state(path)
    others = []
    for name, value, written in pairs:
        if name in _UPORTAL_STATES:
            add_text(state, _UPORTAL_STATES[name], value, portlet=portlet)
        elif name.startswith("pP_"):
            add_parameter(state, name.removeprefix("pP_"), [value], portlet=portlet)
        elif name != "pCt":
            others.append(written)

    def build(reduced: Element) -> str:
        kept = _pairs(reduced, _UPORTAL_STATES, "pP_")
        return with_query(path, (target if kept or others else []) + kept + others)

    action = next((name for name in ("action.uP", "resource.uP") if name in path), "")
    return Address(document, build, action)


def _split(url: str) -> tuple[str, list[tuple[str, str, str]]]:
    """The URL up to its query, and each parameter's name, value and whole text."""
    path, _, query = url.partition("?")
    return path, [(*pair.partition("=")[::2], pair) for pair in query.split("&") if pair]


def _pairs(document: Element, states: dict[str, str], prefix: str) -> list[str]:
    names = {tag: name for name, tag in states.items()}
    pairs = []
    for element in document.iterfind(f"{NAVIGATIONAL}/*"):
        if element.tag == "renderparameters":
            start = "p_r_p_" if element.get("scope") else prefix
            pairs += [f"{start}{name}={value}" for name, values in parameters(element) for value in values]
        elif name := names.get(str(element.tag), element.get("name", "")):
            pairs.append(f"{name}={element.text or ''}")
    return pairs

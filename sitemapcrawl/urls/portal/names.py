"""Between a WebSphere state's codes and the XML document that style sheets work on.

On the wire a portlet's mode, window state and parameters lie inside a node for the portlet. In the
document they lie directly under `state` and name their portlet, so that a sheet can pick each by name.
"""

from typing import NamedTuple

from lxml import etree

from sitemapcrawl.urls.portal.codec import MAX_DEPTH, Node, Undecodable
from sitemapcrawl.urls.portal.document import Element, finder


class _Kind(NamedTuple):
    tag: str
    attributes: dict[str, str]
    children: dict[str, "_Kind"]
    other_tag: str = "unknown"  # for a child whose code is not known


def _leaf(tag: str, **attributes: str) -> _Kind:
    return _Kind(tag, attributes, {})


def _root_kind(state: str, page: str, mapping: str, portlet_id: str, screen: str) -> _Kind:
    parameters = _Kind("renderparameters", {}, {"Z": _Kind("param", {"Z": "name"}, {"Y": _leaf("value")})})
    shared = _Kind("param", {"Y": "namespace", "Z": "name"}, {"X": _leaf("value")})
    ends = {"Z": "src", "Y": "dst"} if mapping == "Y" else {"Y": "src", "Z": "dst"}
    states = {
        "X": _Kind(
            "selection",
            {page: "selection-node", "X": "uri"},
            {mapping: _leaf("mapping", **ends), "V": parameters},
        ),
        "W": _Kind("expansions", {}, {"Z": _leaf("node", Z="id")}),
        "S": _leaf("locale"),
        "Y": _Kind(
            "portlet",
            {portlet_id: "portlet"},
            {"W": _leaf("portlet-mode"), "U": _leaf("window-state"), "S": parameters},
            # The older codecs' codes for parameters are not known, and to drop them would merge articles.
            "unknown" if page == "Y" else "renderparameters",
        ),
        "J": _Kind("renderparameters", {"Z": "scope"}, {"X": shared}),
        screen: _leaf("screen-template"),
    }
    return _Kind("root", {}, {state: _Kind("state", {"Z": "type"}, states)}, "target")


_UNKNOWN = _leaf("unknown")
_PORTLETS = finder("state/portlet")

CODECS = {
    "z1": _root_kind(state="X", page="Y", mapping="W", portlet_id="Y", screen="N"),
    "z0": _root_kind(state="X", page="Y", mapping="W", portlet_id="Y", screen="N"),
    "a1": _root_kind(state="X", page="Z", mapping="X", portlet_id="Z", screen="N"),
    "b1": _root_kind(state="X", page="Z", mapping="X", portlet_id="Z", screen="N"),
    "c5": _root_kind(state="Z", page="Z", mapping="X", portlet_id="Y", screen="N"),
    "kcxml": _root_kind(state="Y", page="Z", mapping="Y", portlet_id="Y", screen="M"),
}


def to_document(root: Node, codec: str) -> Element:
    if root.code != "Z":
        raise Undecodable("its root is not a state document's")
    document = etree.Element("root")
    try:
        _fill(document, root, CODECS[codec])
    except ValueError:
        raise Undecodable("it holds characters that XML cannot") from None
    for portlet in _PORTLETS(document):
        parent = portlet.getparent()
        if len(portlet) and portlet.attrib and parent is not None:
            for child in list(portlet):
                child.attrib.update(dict(portlet.attrib))
                portlet.addprevious(child)
            parent.remove(portlet)
    return document


def to_tree(document: Element, codec: str) -> Node:
    """Whatever a sheet has added that has no code is left out."""
    return _node(document, "Z", CODECS[codec], 1)


def _fill(element: Element, node: Node, kind: _Kind) -> None:
    if node.value:
        element.text = node.value
    for code, value in node.attributes:
        element.set(kind.attributes.get(code) or f"{kind.tag}-{code}", value)
    for child in node.children:
        if known := kind.children.get(child.code):
            _fill(etree.SubElement(element, known.tag), child, known)
        else:
            _fill(etree.SubElement(element, kind.other_tag, code=child.code), child, _UNKNOWN)


def _node(element: Element, code: str, kind: _Kind, depth: int) -> Node:
    if depth > MAX_DEPTH:
        raise Undecodable(f"it is nested more than {MAX_DEPTH} deep")
    node = Node(code, element.text or "", _attributes(element, kind))
    portlet_kind = kind.children["Y"] if kind.tag == "state" else None
    portlets: dict[str, Node] = {}
    for child in element:
        parent, parent_kind = node, kind
        if portlet_kind and child.tag != "portlet" and (owner := _attributes(child, portlet_kind)):
            if repr(owner) not in portlets:
                portlets[repr(owner)] = Node("Y", "", owner)
                node.children.append(portlets[repr(owner)])
            parent, parent_kind = portlets[repr(owner)], portlet_kind
        if own_code := child.get("code"):
            parent.children.append(_node(child, own_code, _UNKNOWN, depth + 1))
            continue
        for child_code, child_kind in parent_kind.children.items():
            if child_kind.tag == child.tag:
                parent.children.append(_node(child, child_code, child_kind, depth + 1))
    return node


def _attributes(element: Element, kind: _Kind) -> list[tuple[str, str]]:
    codes = {name: code for code, name in kind.attributes.items()}
    return [
        (codes.get(name, name[-1]), value)
        for name, value in element.items()
        if name in codes or name[:-1] == f"{kind.tag}-"
    ]

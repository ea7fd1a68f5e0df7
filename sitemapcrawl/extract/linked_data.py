"""JSON-LD as sites write it: any value may be a list, an object, or a reference to another node."""

from collections.abc import Iterator
from html import unescape
from typing import Any

Node = dict[str, Any]

_MAX_TEXT = 4096  # twice the longest that a sitemap takes


class LinkedData:
    def __init__(self, blocks: list[object]) -> None:
        self.nodes: list[Node] = []  # at every depth, in the page's order
        self._by_id: dict[str, Node] = {}
        self._blocks = blocks
        waiting: list[object] = [blocks]
        while waiting:
            value = waiting.pop()
            if isinstance(value, list):
                waiting += reversed(value)
            elif isinstance(value, dict):
                self.nodes.append(value)
                waiting += reversed(value.values())
                if isinstance(value.get("@id"), str) and not is_reference(value):
                    self._by_id.setdefault(value["@id"], value)

    def subjects(self) -> Iterator[Node]:
        """The nodes that may describe the page itself, unlike the items of a list or a citation."""
        for block in self._blocks:
            for root in self._objects(block):
                for node in (root, *self._objects(root.get("@graph"))):
                    yield node
                    yield from self._objects(node.get("mainEntity"))

    def text(self, node: Node, *names: str) -> str:
        """The first of these properties that has a text. Publishing systems leave HTML entities in them."""
        return unescape(self._scalar(node, names, ("@value",))[:_MAX_TEXT])

    def url(self, node: Node, *names: str) -> str:
        return self._scalar(node, names, ("contentUrl", "url", "@value", "@id")).replace("&amp;", "&")

    def _scalar(self, node: Node, names: tuple[str, ...], inner: tuple[str, ...]) -> str:
        for name in names:
            for value in _listed(node.get(name)):
                found = [self._whole(value).get(key) for key in inner] if isinstance(value, dict) else [value]
                for scalar in found:
                    if type(scalar) in (str, int, float) and (text := str(scalar).strip()):
                        return text
        return ""

    def _objects(self, value: object) -> list[Node]:
        return [self._whole(member) for member in _listed(value) if isinstance(member, dict)]

    def _whole(self, node: Node) -> Node:
        return self._by_id.get(node["@id"], node) if is_reference(node) else node


def is_reference(node: Node) -> bool:
    """It only points to a node that is described elsewhere."""
    return isinstance(node.get("@id"), str) and node.keys() <= {"@id", "@type"}


def types_of(node: Node) -> list[str]:
    """Without their vocabulary: `https://schema.org/VideoObject` and `schema:VideoObject` are one type."""
    names = _listed(node.get("@type"))
    return [name.rpartition("/")[2].rpartition(":")[2] for name in names if isinstance(name, str)]


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]

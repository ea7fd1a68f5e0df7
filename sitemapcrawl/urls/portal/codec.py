"""The wire form of a WebSphere Portal state: a tree of one-letter codes, deflated, in base64.

The text is /token/token/.../shape. The shape has one move a token, which places it in the tree.
"""

import base64
import re
import zlib
from collections.abc import Iterator

from msgspec import Struct

MAX_INFLATED = 65_536  # bytes; the largest real state seen has about 1,000
MAX_DEPTH = 32  # the deepest real state seen has 6 levels

_FIRST_CHILD, _ATTRIBUTE, _SIBLING = "10", "01", "00"
_MOVE = re.compile(r"10|01|00|1111+0")  # the last: up one level for each 1 past the third, then a sibling
_BASE64 = re.compile(r"[A-Za-z0-9_-]*!{0,2}")


class Undecodable(ValueError):
    """The message says what is wrong with the state."""


class Node(Struct):
    code: str
    value: str = ""
    attributes: list[tuple[str, str]] = []  # (code, value)
    children: list["Node"] = []


def from_base64(text: str) -> bytes:
    digits = text.rstrip("!")
    if not _BASE64.fullmatch(text) or len(digits) % 4 == 1:
        raise Undecodable("it is not base64")
    return base64.urlsafe_b64decode(digits + "==")


def to_base64(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().replace("=", "!")


def decode_state(state: str) -> Node:
    return parse_tree(_inflate(from_base64(state)))


def encode_state(root: Node) -> str:
    moves, tokens = zip(*_steps(root), strict=True)
    bits = "".join(moves)
    bits += "0" * (-len(bits) % 8)
    shape = to_base64(int(bits, 2).to_bytes(len(bits) // 8))
    text = "/".join(["", *(token.replace("/", "%0") for token in tokens), shape]).encode()
    return to_base64(zlib.compress(text, 9, -zlib.MAX_WBITS) + _checksum(text))


def parse_tree(text: str) -> Node:
    parts = text.split("/")
    if len(parts) < 3 or parts[0]:
        raise Undecodable("it is not a list of tokens")
    shape = from_base64(parts[-1])
    bits = f"{int.from_bytes(shape):0{8 * len(shape)}b}"
    above_root = Node("")
    path, position = [above_root], 0
    for token in parts[1:-1]:
        move = _MOVE.match(bits, position)
        code, value = token[:1], token[1:].replace("%0", "/")
        if not move or not (code.isascii() and code.isalpha()):
            raise Undecodable("its tokens do not fit its shape")
        position = move.end()
        _place(path, move[0], code, value)
    if "1" in bits[position:]:
        raise Undecodable("its shape has more moves than it has tokens")
    return above_root.children[0]


def _place(path: list[Node], move: str, code: str, value: str) -> None:
    if move != _FIRST_CHILD:
        closed = 0 if move == _ATTRIBUTE else 1 if move == _SIBLING else len(move) - 3
        if len(path) - closed < 2:
            raise Undecodable("its shape leaves the tree")
        del path[len(path) - closed :]
    if move == _ATTRIBUTE:
        path[-1].attributes.append((code, value))
        return
    if len(path) > MAX_DEPTH:
        raise Undecodable(f"it is nested more than {MAX_DEPTH} deep")
    node = Node(code, value)
    path[-1].children.append(node)
    path.append(node)


def _steps(root: Node) -> Iterator[tuple[str, str]]:
    pending, level = [(root, 1)], 0
    while pending:
        node, depth = pending.pop()
        up = level - depth
        yield (_FIRST_CHILD if up < 0 else "1" * (up + 3) + "0" if up else _SIBLING), node.code + node.value
        for code, value in node.attributes:
            yield _ATTRIBUTE, code + value
        pending += [(child, depth + 1) for child in reversed(node.children)]
        level = depth


def _inflate(data: bytes) -> str:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    try:
        text = inflater.decompress(data, MAX_INFLATED + 1)
    except zlib.error:
        raise Undecodable("it does not inflate") from None
    if len(text) > MAX_INFLATED:
        raise Undecodable(f"it inflates to more than {MAX_INFLATED:,} bytes")
    if inflater.unused_data != _checksum(text):
        raise Undecodable("it is cut short, or its checksum is wrong")
    try:
        return text.decode()
    except UnicodeDecodeError:
        raise Undecodable("it is not UTF-8") from None


def _checksum(text: bytes) -> bytes:
    return zlib.crc32(text).to_bytes(4, "little")

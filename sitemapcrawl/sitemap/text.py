"""Text that XML can hold."""

import re

# All that XML 1.0 forbids, even as a character reference.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_safe(text: str) -> str:
    """The text without the characters that XML forbids. Escaping is left to the serializer."""
    return _FORBIDDEN.sub("", text)

"""What a catalog's column names and cells mean."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

# Each role, and the names that it goes by, without case, spaces or punctuation. Of two, the earlier wins.
NAMES = {
    "url": "url loc pageurl publicurl permalink link urls",
    "identifier": "identifier pid guid id objectid datasetid doi identifiers",
    "series": "seriesid sid series",
    "modified": "lastmod modified datemodified lastmodified modificationdate modifieddate lastmodifieddate "
    "modifiedat modifiedon updated updatedat updatedon lastupdated dateupdated date",
    "format": "format formatid objectformat",
    "format_type": "formattype",
    "public": "public publiclyreadable publicreadable publicread publicaccess visibility access",
    "private": "private",
    "obsoleted": "obsoleted obsolete",
    "obsoleted_by": "obsoletedby",
    "archived": "archived",
}
_ROLES = {name: (role, rank) for role, names in NAMES.items() for rank, name in enumerate(names.split())}

# How exports spell an empty cell.
BLANKS = frozenset({"", "null", "none", "nan", "nat", "n/a", "na", "-", "\\n"})
_TRUE = frozenset({"true", "t", "yes", "y", "1", "1.0"})
_FALSE = frozenset({"false", "f", "no", "n", "0", "0.0"})
_WORDS = {
    "public": ({"public", "open"}, {"private", "restricted", "internal", "embargoed", "closed"}),
    "private": ({"private"}, {"public"}),
    "obsoleted": ({"obsoleted", "obsolete"}, set()),
    "archived": ({"archived"}, set()),
}


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def plain_name(name: str) -> str:
    """`Is Public (Y/N)` is `public`."""
    letters = re.sub(r"\(.*\)|[\W_]", "", _fold(name))
    return re.sub(r"^is(?=public|private|obsolete|archived)|flag$", "", letters)


def roles_of(names: Iterable[str]) -> dict[str, list[str]]:
    """Each role that a column has, with the names of all such columns, the best first."""
    known = sorted((_ROLES[plain], name) for name in names if (plain := plain_name(name)) in _ROLES)
    roles: dict[str, list[str]] = {}
    for (role, _), name in known:
        roles.setdefault(role, []).append(name)
    return roles


def may_say_who_reads(name: str) -> bool:
    """Whether a column of no known name seems to be about access, as `not_public` and `publicState` do."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)
    return plain_name(name) not in _ROLES and any(word.lower() in ("public", "private") for word in words)


@lru_cache(maxsize=1024)
def read_flag(role: str, cell: str) -> bool | None:
    """None for an empty cell. Raises ValueError."""
    word = _fold(cell).removesuffix(".")
    if word in BLANKS:
        return None
    if role == "obsoleted_by":
        return word not in ("false", "f", "no")
    true, false = _WORDS[role]
    if word in _TRUE or word in true:
        return True
    if word in _FALSE or word in false:
        return False
    raise ValueError(cell)

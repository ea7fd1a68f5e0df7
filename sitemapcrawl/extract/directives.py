"""`noindex` and `nofollow`, in robots meta tags and X-Robots-Tag headers."""

import re
from collections.abc import Iterable

# The sitemap is for search engines, so their noindex holds too. What they may follow is their affair.
_FOLLOWERS = ("robots", "sitemapcrawl")
AGENTS = (*_FOLLOWERS, "googlebot", "bingbot")

# In a header, a word before a colon names an agent, unless it is one of these.
_VALUED_RULES = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
_AGENT_PREFIX = re.compile(r"\s*([a-z][\w./-]*)\s*:")
_VALUED = re.compile(r"[\w-]+\s*:\s*[\w-]*")  # the none of "max-image-preview: none" is no rule
_WORD = re.compile(r"[\w-]+")
_MAX_QUOTED = 200

HEADER = "X-Robots-Tag"


def from_meta(tags: Iterable[tuple[str, str]]) -> tuple[str, str]:
    """Of the (name, content) pairs, a tag that says noindex and one that says nofollow, or ""."""
    return _deciding(
        (name.strip().lower(), content.lower(), f'<meta name="{name}" content="{content}">')
        for name, content in tags
    )


def from_headers(values: Iterable[str]) -> tuple[str, str]:
    """Likewise for headers. An agent's name holds for the rest of its header."""
    rules = []
    for value in values:
        agent = "robots"
        for part in value.lower().split(","):
            if (prefix := _AGENT_PREFIX.match(part)) and prefix[1] not in _VALUED_RULES:
                agent, part = prefix[1], part[prefix.end() :]
            rules.append((agent, part, f"{HEADER}: {value[:_MAX_QUOTED]}"))
    return _deciding(rules)


def _deciding(rules: Iterable[tuple[str, str, str]]) -> tuple[str, str]:
    noindex = nofollow = ""
    for agent, text, source in rules:
        words = _WORD.findall(_VALUED.sub("", text[: 10 * _MAX_QUOTED]))
        if agent in AGENTS and ("noindex" in words or "none" in words):
            noindex = noindex or source[:_MAX_QUOTED]
        if agent in _FOLLOWERS and ("nofollow" in words or "none" in words):
            nofollow = nofollow or source[:_MAX_QUOTED]
    return noindex, nofollow

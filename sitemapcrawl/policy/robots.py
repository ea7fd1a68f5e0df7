"""robots.txt, by RFC 9309, on Protego."""

import re
from functools import cached_property, lru_cache

from protego import Protego

AGENT = "sitemapcrawl"
MAX_BYTES = 500 * 1024  # RFC 9309, 2.5
MAX_REDIRECTS = 5  # 2.3.1.2
MAX_AGE = 24 * 3600  # 2.4
MAX_CRAWL_DELAY = 60.0

_AGENT_LINE = re.compile(r"^([ \t]*user[- ]?agent[ \t]*:[ \t]*)([\w-]+).*", re.IGNORECASE)
_RULE_LINE = re.compile(
    r"[ \t]*(?P<disallow>dis)?allow[ \t]*:[ \t]*(?P<pattern>(?P<literal>/[a-z0-9_/.-]*|)[^#\s]*)",
    re.IGNORECASE,
)


def robots_text(body: bytes) -> str:
    if len(body) > MAX_BYTES:
        body = body[:MAX_BYTES].rpartition(b"\n")[0]  # half a rule would be another rule
    return body.decode("utf-8-sig", "replace")


class Robots:
    def __init__(self, text: str = "") -> None:
        self.text = text
        # Protego matches agents by prefix. RFC 9309, 2.2.1, matches the whole product token.
        self._lines = [_AGENT_LINE.sub(_ours_or_other, line) for line in text.splitlines()]
        self._parser = Protego.parse("\n".join(self._lines))
        self.delay = min(self._parser.crawl_delay(AGENT) or 0.0, MAX_CRAWL_DELAY)

    def forbids(self, url: str) -> str:
        """The line that forbids the URL, or an empty string."""
        if self._parser.can_fetch(url, AGENT):
            return ""
        path = "/" + url.split("/", 3)[-1]
        for literal, number, pattern in self._own_disallows:
            if path.startswith(literal) and not _only(pattern).can_fetch(url, AGENT):
                return f"robots.txt line {number}: Disallow: {pattern}"
        return "robots.txt"

    @cached_property
    def _own_disallows(self) -> list[tuple[str, int, str]]:
        """The Disallow lines of the groups that bind us, longest first.

        Protego does not say which line decided. So it is given the file with one numbered rule in each
        group, and asked which numbers it forbids.
        """
        outline: list[str] = []
        groups: list[list[tuple[str, int, str]]] = []
        in_rules = False
        for number, line in enumerate(self._lines, 1):
            if rule := _RULE_LINE.match(line):
                if not in_rules:
                    outline.append(f"Disallow: /{len(groups)}/")
                    groups.append([])
                if rule["disallow"] and rule["pattern"]:
                    groups[-1].append((rule["literal"], number, rule["pattern"]))
            else:
                outline.append(line)
            in_rules = bool(rule) or (in_rules and ("#" in line[:1] or not line.strip()))
        parser = Protego.parse("\n".join(outline))
        own = [
            line for n, group in enumerate(groups) if not parser.can_fetch(f"/{n}/", AGENT) for line in group
        ]
        return sorted(own, key=lambda line: -len(line[2]))


def _ours_or_other(line: re.Match[str]) -> str:
    return line[1] + (AGENT if line[2].lower() == AGENT else "other")


@lru_cache(maxsize=1024)
def _only(pattern: str) -> Protego:
    return Protego.parse(f"User-agent: *\nDisallow: {pattern}")

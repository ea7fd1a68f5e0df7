"""What one reply, or the lack of one, means for a URL: a Page to store, or a reason to ask again."""

from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from sitemapcrawl.extract.page import Reading
from sitemapcrawl.policy import lastmod
from sitemapcrawl.policy.pacing import REFUSALS
from sitemapcrawl.records.content import Content
from sitemapcrawl.records.page import Link, Page, Task, Via
from sitemapcrawl.records.reasons import PASSING, Reason
from sitemapcrawl.records.reply import Reply
from sitemapcrawl.urls.normalize import resolve
from sitemapcrawl.urls.scope import Scope

REDIRECTS = frozenset({301, 302, 303, 307, 308})
_EXTRA_TRIES_WHEN_REFUSED = 3  # the crawl needs a few refusals to find the site's pace
_CONFIRM_AFTER = 1.2  # seconds; long enough for a clock on the page to move


def is_passing(status: int) -> bool:
    return status >= 500 or status in (408, 429)


def redirect_target(reply: Reply) -> str:
    """Where a redirect leads, as written; or an empty string."""
    if reply.status not in REDIRECTS:
        return ""
    # A browser escapes the header's bytes as they are, whatever their encoding.
    location = reply.header(b"Location")
    return "".join(char if char.isascii() else f"%{ord(char):02X}" for char in location)


class Retry(NamedTuple):
    task: Task
    wait: float = 0.0


@dataclass(slots=True)
class Outcome:
    page: Page
    content: Content | None = None  # whose links are to be followed
    text: str | None = None  # the main text, where the body was read
    targets: list[tuple[Link, Via]] = field(default_factory=list)  # its redirect or canonical


@dataclass(frozen=True)
class Referee:
    scope: Scope
    signature: str
    retries: int
    retry_wait: float
    max_redirects: int

    def spelling(self, task: Task, previous: Page | None) -> Task:
        """Of the URLs that share a key, keep to the one that was listed last time."""
        if previous is None or previous.url == task.url or task.fetch_url or previous.reason:
            return task
        known = self.scope.judge_resolved(previous.url)
        if known.reason or known.key != task.key:
            return task
        return replace(task, url=previous.url, original=task.original or task.url)

    def stored_content(self, previous: Page | None) -> Content | None:
        """What a 304 would confirm."""
        if (
            previous
            and previous.content_at
            and previous.content
            and previous.content.signature == self.signature
        ):
            return previous.content
        return None

    def validators(self, task: Task, previous: Page | None) -> dict[str, str]:
        """The headers that make a request conditional."""
        stored = self.stored_content(previous)
        if stored is None or task.unconfirmed is not None or self.needs_browser(stored):
            return {}
        known = {"If-None-Match": stored.etag, "If-Modified-Since": stored.last_modified}
        return {name: value for name, value in known.items() if value and value.isascii()}

    def needs_browser(self, content: Content) -> bool:
        render = self.scope.options.render
        return content.kind == "html" and (render == "always" or (render == "auto" and content.shell))

    def replied(
        self, task: Task, previous: Page | None, reply: Reply, reading: Reading | None, now: float
    ) -> Outcome | Retry:
        """`reading` is the page, for a 200 or a 304 that is HTML or PDF."""
        status = reply.status
        if task.original and status not in REFUSALS and not self._served(task, reply, reading):
            return Retry(replace(task, url=task.original, fetch_url=task.original, original=""))
        if reading:
            return self._read(task, previous, reply, reading, now)
        if is_passing(status):
            return self.failed(task, previous, Reason.SERVER_ERROR, f"HTTP {status}", now, status)
        if target := redirect_target(reply):
            return self._redirected(task, previous, reply, target, now)
        if status == 200:
            reason, detail = Reason.CONTENT_TYPE, reply.header(b"Content-Type") or "no Content-Type"
        else:
            reason, detail = Reason.NOT_FOUND if status in (404, 410) else Reason.HTTP_ERROR, f"HTTP {status}"
        return Outcome(_page(task, previous, status, reason, detail))

    def failed(
        self, task: Task, previous: Page | None, reason: Reason, detail: str, now: float, status: int = 0
    ) -> Outcome | Retry:
        retries = self.retries + (_EXTRA_TRIES_WHEN_REFUSED if status in REFUSALS and self.retries else 0)
        if reason in (Reason.SERVER_ERROR, Reason.NETWORK_ERROR) and task.attempts < retries:
            return Retry(
                replace(task, attempts=task.attempts + 1), self.retry_wait * min(2**task.attempts, 8)
            )
        return self.left_out(task, previous, reason, detail, now, status)

    def left_out(
        self, task: Task, previous: Page | None, reason: Reason, detail: str, now: float, status: int = 0
    ) -> Outcome:
        """After a passing error, the page stands as it last was, with all that lies behind it."""
        page = _page(task, previous, status, reason, detail)
        page.failed = reason in PASSING
        if not page.failed or previous is None or now - previous.content_at > lastmod.KEEP_SECONDS:
            return Outcome(page)
        page.content_at = previous.content_at
        if previous.reason is Reason.REDIRECT:
            return self._pointing(page, self.scope.judge(previous.target))
        if previous.content is None:
            return Outcome(page)
        page.reason = None
        page.sketch = previous.sketch
        return self._listed(page, previous.content, None)

    def _served(self, task: Task, reply: Reply, reading: Reading | None) -> bool:
        if reply.status == 304:
            return reading is not None
        if self.scope.is_portal(task.url):
            return self.scope.portal.served(task.url, reply, reading.content if reading else None)
        return reading is not None

    def _read(
        self, task: Task, previous: Page | None, reply: Reply, reading: Reading, now: float
    ) -> Outcome | Retry:
        content = reading.content
        if content.refresh and self.scope.judge(content.refresh).key != task.key:
            return self._redirected(task, previous, reply, content.refresh, now)
        if task.unconfirmed is None and lastmod.needs_confirming(previous, content):
            return Retry(replace(task, unconfirmed=content.digest), _CONFIRM_AFTER)
        page = _page(task, previous, 200)
        page.content, page.content_at = content, now
        page.history = lastmod.advance(
            previous, content, now, volatile=task.unconfirmed not in (None, content.digest)
        )
        if reply.status == 304 and previous:
            page.sketch = previous.sketch
            return self._listed(page, content, None)
        return self._listed(page, content, reading.text)

    def _listed(self, page: Page, content: Content, text: str | None) -> Outcome:
        outcome = Outcome(page, content, text)
        canonical = self.scope.judge(content.canonical, page.url) if content.canonical else None
        if canonical and canonical.key != page.key:
            page.target = canonical.url
            if not canonical.reason:
                page.target_key = canonical.key
                outcome.targets.append((canonical, Via.CANONICAL))
            elif canonical.reason in (Reason.OUT_OF_SCOPE, Reason.DENIED, Reason.RULE) and (
                canonical.url.startswith(("http://", "https://"))
            ):
                page.reason, page.detail = Reason.CANONICAL, f"its canonical is {canonical.url}"
        if content.noindex:
            page.reason, page.detail = Reason.NOINDEX, content.noindex
        elif unlisted := self.scope.unlisted(page.url):
            page.reason, page.detail = unlisted
        return outcome

    def _redirected(
        self, task: Task, previous: Page | None, reply: Reply, href: str, now: float
    ) -> Outcome | Retry:
        link = self.scope.judge(href, reply.url)
        if len(task.redirects) >= self.max_redirects:
            page = _page(
                task, previous, reply.status, Reason.REDIRECT_LOOP, f"over {self.max_redirects} redirects"
            )
            page.target = link.url
            return Outcome(page)
        if link.key == task.key and link.reason in (None, Reason.DENIED):
            # To another spelling of itself, as to set a cookie or a session id.
            fetch_url = self.scope.own_spelling(resolve(reply.url, href))
            url, redirects = link.original or link.url, (*task.redirects, task.key)
            return Retry(replace(task, url=url, fetch_url=fetch_url, original="", redirects=redirects))
        page = _page(
            task, previous, reply.status, detail="meta refresh" if reply.status in (200, 304) else ""
        )
        page.content_at = now
        return self._pointing(page, link)

    def _pointing(self, page: Page, link: Link) -> Outcome:
        page.reason, page.target = Reason.REDIRECT, link.url
        if link.reason is Reason.OUT_OF_SCOPE:
            return Outcome(page)
        page.target_key = link.key
        return Outcome(page, targets=[(link, Via.REDIRECT)])


def _page(
    task: Task, previous: Page | None, status: int, reason: Reason | None = None, detail: str = ""
) -> Page:
    """The last content and its history stay with the page, so that an outage does not move its lastmod."""
    return Page(
        task.key,
        task.url,
        via=task.via,
        history=previous.history if previous else None,
        reason=reason,
        detail=detail,
        status=status,
        depth=task.depth,
        referrer=task.referrer,
        content=previous.content if previous else None,
    )

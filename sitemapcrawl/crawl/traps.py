"""One worker's watch for crawler traps and soft 404s."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from sitemapcrawl.crawl.findings import Findings
from sitemapcrawl.crawl.gate import Interrupted
from sitemapcrawl.crawl.sessions import SessionWatch
from sitemapcrawl.crawl.yields import YieldWatch
from sitemapcrawl.errors import LeftOut
from sitemapcrawl.extract.headers import charset, content_kind
from sitemapcrawl.extract.page import PageReader
from sitemapcrawl.options.model import Options
from sitemapcrawl.policy.outcome import redirect_target
from sitemapcrawl.policy.soft404 import PROBE, NotFoundPage, is_bare_notice
from sitemapcrawl.policy.traps import Evidence, Sketch, Trait, far_words, is_exempt
from sitemapcrawl.records.content import Content
from sitemapcrawl.records.page import Link, Page, Task, Via
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.records.reply import Fetch, Reply
from sitemapcrawl.store.base import Claim, Store
from sitemapcrawl.urls.families import Family, Kind, family_of, far_member
from sitemapcrawl.urls.scope import Scope

_MOST_DIGESTS = 50_000


class TrapWatch:
    def __init__(self, options: Options, scope: Scope) -> None:
        self._options = options
        self._scope = scope
        self._findings = Findings()
        self._yields = YieldWatch(self._findings, self._start_probe)
        self._sessions = SessionWatch(scope, self._findings)
        self._not_found: NotFoundPage | None = None
        self._digests: set[int] = set()
        self._fetch: Fetch
        self._probes: set[asyncio.Task[None]] = set()

    async def prepare(self, fetch: Fetch) -> None:
        """Learn what the site answers for a page that it does not have."""
        self._fetch = fetch
        reply = await self._ask(self._scope.site.root + PROBE)
        if target := reply and redirect_target(reply):
            link = self._scope.judge(target, self._scope.site.root)
            reply = await self._ask(link.url) if link.url != self._scope.site.root else None
        if (
            reply
            and reply.status == 200
            and content_kind(reply.header(b"Content-Type"), reply.body) == "html"
        ):
            content, text = PageReader(self._options).read(reply, "html")
            self._not_found = NotFoundPage.of(reply.url, content, text, redirected=bool(target))

    def observe(self, task: Task, page: Page, text: str | None, links: Sequence[Link]) -> Sequence[Link]:
        """Take in a page, whose `text` is None on a 304. Returns the links to admit."""
        content = page.content
        if content is None or content.kind != "html":
            return links
        before = Sketch.unpack(page.sketch)
        sketch = Sketch()
        family = self._family(task)
        if family and text is None:
            self._yields.recall(family, task, content, sketch := before)
        elif family and text is not None:
            sketch = self._yields.examine(
                family, task, content, text, is_copy=content.digest in self._digests
            )
        if len(self._digests) >= _MOST_DIGESTS:
            self._digests.clear()
        self._digests.add(content.digest)

        traits = sketch.traits
        if task.via is Via.START:
            if any(link.original for link in links):
                self._scope.portal.know_home(content)
        elif Trait.SOFT_404 in before.traits if text is None else self._is_soft_404(task, content, text):
            traits |= Trait.SOFT_404
            page.reason, page.detail = Reason.SOFT_404, content.title
        under_any_token, bare = self._sessions.observe(task.url, content, text, before.under_any_token)
        if bare:
            traits |= Trait.SESSION
        page.sketch = Sketch(traits, sketch.fingerprint, under_any_token).pack()
        links = [*self._sessions.rewrite(links), *bare]
        return [self._timed(link, task, family, sketch) if "?" in link.url else link for link in links]

    def sync(self, store: Store, run: int, claims: Sequence[Claim]) -> None:
        """Share what was found, and learn what other workers found about these claims."""
        findings = self._findings
        members = [(family, claim.task) for claim in claims if (family := self._family(claim.task))]
        wanted = {f"watched {family.group}" for family, _ in members}
        findings.share_counts(store, run, wanted | self._sessions.wanted(claim.task.url for claim in claims))
        members = [member for member in members if findings.count(f"watched {member[0].group}")]
        findings.share_counts(
            store, run, {name for family, _ in members for name in self._yields.counters(family)}
        )
        findings.share_marks(store, run, {task.referrer for _, task in members})

    def verdict(self, task: Task) -> str:
        """The pattern of the trap that the task belongs to, or an empty string."""
        if task.via in (Via.START, Via.SEED):
            return ""
        family = self._family(task)
        if family and self._yields.is_cut(family, task):
            return family.pattern
        return self._sessions.verdict(task)

    def _family(self, task: Task) -> Family | None:
        family = family_of(task.url, task.referrer, task.depth)
        return None if family and is_exempt(self._scope, task.url) else family

    def _timed(self, link: Link, task: Task, own: Family | None, sketch: Sketch) -> Link:
        """A combination waits until the plain list is done: only then can it be seen to add nothing."""
        family = family_of(link.url, task.url, task.depth + 1)
        if family is None or family.kind is not Kind.COMBINED:
            return link
        goes_on = own is not None and own.name == family.name and Trait.BARREN not in sketch.traits
        return link if goes_on else link._replace(later=True)

    def _is_soft_404(self, task: Task, content: Content, text: str) -> bool:
        known = self._not_found
        return is_bare_notice(content, text) or (known is not None and known.matches(task.url, content, text))

    def _start_probe(self, kind: Kind, task: Task, evidence: Evidence) -> None:
        async def probe() -> None:
            url, onward = far_member(kind, task.url, task.referrer)
            reply = await self._ask(url)
            if reply and reply.status == 200:
                encoding = charset(reply.header(b"Content-Type")) or "UTF-8"
                with suppress(LookupError):
                    evidence.far_words = far_words(reply.body.decode(encoding, "replace"), onward)

        job = asyncio.create_task(probe())
        self._probes.add(job)
        job.add_done_callback(self._probes.discard)

    async def _ask(self, url: str) -> Reply | None:
        """A URL of our own making is requested only where the user's options would let a link through."""
        if self._scope.judge_resolved(url).reason:
            return None
        try:
            return await self._fetch(url)
        except (LeftOut, Interrupted):
            return None

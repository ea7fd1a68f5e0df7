"""One URL's story, in words: whether it is listed, why, and how the crawl came to it."""

from collections.abc import Iterator
from datetime import datetime
from urllib.parse import parse_qsl, urlsplit

from sitemapcrawl.policy.lastmod import describe, lastmod_text
from sitemapcrawl.records.page import Page, Via
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.report.recall import Recall, Trace
from sitemapcrawl.report.text import labelled, meaning, printable
from sitemapcrawl.urls.normalize import resolve

MOST_TARGETS = 12
MOST_STEPS = 500  # each is a round trip to the store
STEPS_AT_EACH_END = 10

Fact = tuple[str, str]

_POINTING = (Reason.REDIRECT, Reason.REDIRECT_LOOP, Reason.CANONICAL)
_ORIGINS = {Via.START: "the start page", Via.SEED: "a seed", Via.CATALOG: "a row of the catalog"}
_STEPS = {Via.REDIRECT: "by a redirect", Via.CANONICAL: "as its canonical", Via.ALTERNATE: "as an alternate"}


def explanation(recall: Recall, typed: str) -> str:
    trace = recall.trace(typed)
    facts = [
        *_normalizing(recall, trace, typed),
        *_outcome(recall, trace),
        *(("Problem", f"{kind}: {detail}") for kind, detail in recall.verdicts.problems(trace.url)),
        *_chain(recall, trace),
        *_runs(recall, trace),
    ]
    lines = [trace.url, _headline(recall, trace), ""]
    previous = ""
    for label, text in facts:
        lines.append(labelled("" if label == previous else label, text))
        previous = label
    return "\n".join(map(printable, lines))


def _headline(recall: Recall, trace: Trace) -> str:
    summary, verdict = recall.summary, trace.verdict
    listed = bool(verdict and not verdict.reason)
    if summary is None:
        return "In no sitemap yet: the first run has not finished."
    if summary.published and not summary.files:
        return (
            "Listed in the sitemap on standard output."
            if listed
            else f"Not listed: {_why_not(recall, trace)}."
        )
    if trace.files:
        place = f"Listed in {' and '.join(trace.files)}"
        if listed:
            return f"{place}."
        return (
            f"{place}, but the last run, which published nothing, would remove it: {_why_not(recall, trace)}."
        )
    if listed:
        return "Not listed: the last run would have listed it, but published nothing."
    return f"Not listed: {_why_not(recall, trace)}."


def _why_not(recall: Recall, trace: Trace) -> str:
    if trace.verdict:
        return _named(trace.verdict.reason)
    if _met_before(recall, trace):
        return _named(trace.link.reason or Reason.UNLINKED)
    if trace.link.reason in (Reason.OUT_OF_SCOPE, Reason.INVALID_URL):
        return _named(trace.link.reason)
    return "the last run never met it"


def _named(reason: str) -> str:
    return f"{reason} ({meaning(reason)})"


def _is_new(recall: Recall, page: Page | None) -> bool:
    """Whether the page comes from a run that has not ended."""
    return bool(page and recall.unfinished and page.run == recall.unfinished.id)


def _met_before(recall: Recall, trace: Trace) -> bool:
    earlier = trace.page is not None and not _is_new(recall, trace.page)
    return earlier or bool(trace.files) or recall.verdicts.removed(recall.site.published(trace.url))


def _normalizing(recall: Recall, trace: Trace, typed: str) -> Iterator[Fact]:
    if typed == trace.url:
        return
    yield "Given as", typed
    try:
        url = resolve(recall.site.root, trace.href)
    except ValueError:
        return
    own = recall.scope.own_spelling(url)
    steps = []
    if url != typed.partition("#")[0]:
        steps.append("resolved and escaped as a browser would")
    if "#" in typed:
        steps.append("the fragment dropped")
    if own != url:
        steps.append(
            "moved from entry_base" if url.startswith(recall.site.entry_root) else "moved from an alias"
        )
    if stripped := [name for name in _parameters(own) if name not in _parameters(trace.link.url)]:
        steps.append(f"{', '.join(stripped)} stripped")
    elif own != trace.link.url and not recall.scope.is_portal(own):
        catalog = trace.page and trace.page.via == Via.CATALOG
        steps = ["spelt as the catalog's identifier is"] if catalog else [*steps, "respelt"]
    if own != trace.link.url and recall.scope.is_portal(own):
        steps.append("the portal's state reduced")
    if trace.url != trace.link.url:
        steps.append("the same page as the spelling above, which the run met first")
    yield "Normalized", "; ".join(steps)


def _parameters(url: str) -> list[str]:
    """Their names, with those in the path, such as `;jsessionid=1`."""
    parts = urlsplit(url)
    in_path = [pair.partition("=")[0] for pair in parts.path.split(";")[1:]]
    return [*in_path, *dict(parse_qsl(parts.query, keep_blank_values=True))]


def _outcome(recall: Recall, trace: Trace) -> Iterator[Fact]:
    page, verdict = trace.page, trace.verdict
    if verdict is None:
        if not _is_new(recall, page):
            yield from _unmet(recall, trace)
        return
    settled = page if not _is_new(recall, page) else None
    status = settled.status if settled else 0
    if status:
        yield "Status", str(status)
    if verdict.reason:
        detail = verdict.detail or (settled.detail if settled and settled.reason == verdict.reason else "")
        if detail not in ("", f"HTTP {status}"):
            yield "Because", detail
        yield from _targets(recall, trace)
        return
    if (loc := recall.site.published(trace.url)) != trace.url:
        yield "Published as", loc
    if settled and settled.detail:
        yield "Kept despite", f"{settled.detail}, as the error may pass"
    if settled:
        yield "Lastmod", _lastmod(recall, settled)
    elif page:
        yield "Lastmod", f"{_lastmod(recall, page)} (as the unfinished run has it)"


def _lastmod(recall: Recall, page: Page) -> str:
    mode = recall.options.lastmod
    if mode == "none":
        return "none, as the option lastmod says"
    finished = recall.summary.finished if recall.summary and not _is_new(recall, page) else ""
    # `finished` is cut to the second, and a change that the run saw may lie within that second.
    now = datetime.fromisoformat(finished).timestamp() + 1 if finished else recall.state.now
    if page.history and (dated := lastmod_text(page.history, "auto", now)):
        return f"{dated}, from {describe(page.history)}"
    if mode == "today":
        return "the day of the run, as lastmod=today says where there is no evidence"
    if page.history and page.history.lastmod:
        when = "in the future" if page.history.lastmod > now else "before the year 1"
        return f"none: {describe(page.history)} lies {when}"
    return f"none: {describe(page.history) if page.history else 'no evidence of when it changed'}"


def _targets(recall: Recall, trace: Trace) -> Iterator[Fact]:
    """Where its redirects and canonicals lead, and what became of each."""
    seen = {trace.link.key}
    while trace.verdict and trace.verdict.reason in _POINTING and len(seen) <= MOST_TARGETS:
        if not (target := trace.verdict.target):
            return
        trace = recall.trace(target)
        reason = trace.verdict.reason if trace.verdict else trace.link.reason or "not met"
        yield "Leads to", f"{target} ({reason or 'listed'})"
        if trace.link.key in seen:
            return
        seen.add(trace.link.key)


def _unmet(recall: Recall, trace: Trace) -> Iterator[Fact]:
    if recall.verdicts.removed(recall.site.published(trace.url)) and not trace.files:
        yield "Removed", "by the last run"
    if trace.page:
        yield "Last met", f"in run {trace.page.run}"
    yield "The options", _if_met(recall, trace)
    url = trace.link.url
    near = [url + "/", url.rstrip("/"), url.lower(), url.partition("?")[0], url.removesuffix("index.html")]
    for other in dict.fromkeys(near):
        if other != url and (met := recall.trace(other)).verdict:
            yield "Did you mean", met.url


def _if_met(recall: Recall, trace: Trace) -> str:
    options, link = recall.options, trace.link
    if not options.url:
        return "list a catalog, and no row of it gives this URL"
    if link.reason:
        return f"would leave it out: {link.detail or _named(link.reason)}"
    if line := recall.robots_line(link.url):
        return f"allow it, but it would not be requested: {line}"
    if unlisted := recall.scope.unlisted(link.url):
        return f"would have it read, but not listed: {unlisted[1]}"
    limits = [
        f"{name}={limit}"
        for name in ("max_pages", "max_depth")
        if (limit := getattr(options, name)) is not None
    ]
    if limits:
        return f"allow it, but the crawl may have stopped short of it at {' and '.join(limits)}"
    return "allow it. Link to it from a page that the crawl follows, or name it in seeds"


def _chain(recall: Recall, trace: Trace) -> Iterator[Fact]:
    page = trace.page
    referrer = page.referrer if page else trace.verdict.referrer if trace.verdict else ""
    if not (page or referrer):
        return
    steps = [_step(trace.url, page)]
    seen = {trace.url}
    while referrer and referrer not in seen and len(steps) < MOST_STEPS:
        seen.add(referrer)
        page = recall.page(referrer)
        steps.append(_step(referrer, page))
        referrer = page.referrer if page and page.via not in _ORIGINS else ""
    if not page or page.via not in _ORIGINS:
        steps.append("...")
    steps.reverse()
    if (between := len(steps) - 2 * STEPS_AT_EACH_END) > 1:
        steps[STEPS_AT_EACH_END:-STEPS_AT_EACH_END] = [f"... {between:,} more"]
    label = "Reached by" if trace.verdict or _is_new(recall, trace.page) else "Once reached"
    yield from ((label, step) for step in steps)


def _step(url: str, page: Page | None) -> str:
    if page and page.via in _ORIGINS:
        return f"{url} ({_ORIGINS[page.via]})"
    return f"> {url} ({_STEPS[page.via]})" if page and page.via in _STEPS else f"> {url}"


def _runs(recall: Recall, trace: Trace) -> Iterator[Fact]:
    if summary := recall.summary:
        ended = f"{summary.run}, ended {summary.finished}"
        yield "Last run", ended if summary.published else f"{ended}, refused:"
        if not summary.published:
            yield "Last run", summary.error.partition("\n")[0].rstrip(":")
    if recall.unfinished:
        page = trace.page
        if page and _is_new(recall, page):
            found = f"has left it out: {_named(page.reason)}" if page.reason else "has read it"
            found += f": {page.detail}" if page.reason and page.detail else ""
        else:
            found = "has not come to it yet"
        yield "Unfinished", f"run {recall.unfinished.id} {found}"

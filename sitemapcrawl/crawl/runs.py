"""Joining a run, and reading the result of one that has ended."""

import msgspec

from sitemapcrawl.crawl.identity import dead_here
from sitemapcrawl.errors import OptionError, SitemapError
from sitemapcrawl.options.load import result_options
from sitemapcrawl.options.model import Options
from sitemapcrawl.policy.robots import Robots
from sitemapcrawl.policy.run_names import split_name
from sitemapcrawl.records.summary import Summary
from sitemapcrawl.store.base import Run, State, Store
from sitemapcrawl.urls.scope import Scope

RESUMABLE_FOR = 48 * 3600  # an older interrupted run would publish stale pages
_RESULTS_KEPT = 10


def join_run(store: Store, options: Options, lease: float, only: int | None = None) -> Run | Summary:
    """The open run, or else a new one. A named run, or run `only`, gives its result once it has ended."""
    wanted = result_options(options)
    while True:
        state = store.state()
        run = state.run
        if only is not None:
            return run if run and run.id == only and not run.ended else result_of(store, only)
        if options.run and (result := _named_result(store, options.run, state.now)):
            return result
        if run and not run.ended:
            dead = dead_here(state.workers)
            for worker in dead:
                store.leave(run.id, worker.id, died=True)
            if not (differing := _differences(run.options, wanted)):
                if state.now - state.active < RESUMABLE_FOR:
                    return run
            elif _is_attended(state, run, {worker.id for worker in dead}, lease):
                raise OptionError(
                    f"A crawl of this site is running with other options: {differing}. Give this worker the "
                    "same options, or wait until that crawl has ended."
                )
        new = Run(run.id + 1 if run else 1, options.run, state.now, wanted)
        if store.begin(new):
            return new


def context_blobs(scope: Scope, robots: Robots) -> dict[str, bytes | None]:
    """What `explain` needs in order to judge a URL as the run did."""
    return {
        "site": msgspec.json.encode(scope.site),
        "options": msgspec.json.encode(scope.options),
        "robots": robots.text.encode(),
    }


def result_blobs(run: Run, summary: Summary) -> dict[str, bytes | None]:
    result = msgspec.json.encode(summary)
    names = ["result", _blob_by_number(run.id)] + ([_blob_by_name(run.name)] if run.name else [])
    return dict.fromkeys(names, result)


def last_result(store: Store) -> Summary | None:
    return _read(store, "result")


def result_of(store: Store, run: int) -> Summary:
    if (result := _read(store, _blob_by_number(run))) and result.run == run:
        return result
    raise SitemapError(
        "This worker's run ended with no result: another crawl of the site replaced it, or the store lost part "
        "of it. Run the same command again."
    )


def _named_result(store: Store, name: str, now: float) -> Summary | None:
    result = _read(store, _blob_by_name(name))
    if result is None or result.run_name == name:
        return result
    # A later run of the schedule stands in for it, unless a clock that is ahead named that run.
    (_, due), (_, done) = split_name(name), split_name(result.run_name)
    return result if due is not None and done is not None and due < done <= now else None


def _blob_by_number(run: int) -> str:
    return f"result#{run % _RESULTS_KEPT}"


def _blob_by_name(name: str) -> str:
    """A schedule has no last run, so all of its runs share one blob."""
    stem, due = split_name(name)
    return f"result:{stem}" if due is None else f"result@{stem}"


def _read(store: Store, blob: str) -> Summary | None:
    result = store.blob(blob)
    return msgspec.json.decode(result, type=Summary) if result else None


def _differences(theirs: dict[str, str], ours: dict[str, str]) -> str:
    # An option that the run does not know was added by a later release.
    return "; ".join(
        f"{name} is {theirs[name]} there and {value} here"
        for name, value in ours.items()
        if theirs.get(name, value) != value
    )


def _is_attended(state: State, run: Run, dead: set[str], lease: float) -> bool:
    just_begun = state.active == run.started and state.now - run.started < lease
    return just_begun or any(w.id not in dead and state.now - w.heard < lease for w in state.workers)

"""`sitemapcrawl status`: the progress and workers of a running crawl, or the result of the last one."""

import argparse
from collections.abc import Iterator
from contextlib import closing

from sitemapcrawl.commands.arguments import add_option_flags, given_options, given_settings
from sitemapcrawl.crawl.identity import dead_here
from sitemapcrawl.crawl.runs import last_result
from sitemapcrawl.options.load import load_options
from sitemapcrawl.records.summary import Summary
from sitemapcrawl.report.text import duration, labelled, plural, printable, summary_text
from sitemapcrawl.store.base import Run, State, Worker
from sitemapcrawl.store.connect import find_store

# A live worker reports every second.
_SILENT_AFTER = 15.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("site", nargs="?", default="", metavar="URL", help="where several sites are stored")
    parser.epilog = "The options of a crawl only serve to find its store."
    add_option_flags(parser)


def run(args: argparse.Namespace) -> int:
    given = given_options(args) | ({"url": args.site} if args.site else {})
    with closing(find_store(load_options(given, needs_source=False), given_settings(args))) as store:
        print(status_text(store.site, store.state(), last_result(store)))
    return 0


def status_text(site: str, state: State, last: Summary | None) -> str:
    paragraphs = []
    latest, running = state.run, False
    if latest and not latest.ended:
        live = [worker for worker in state.workers if not _silent(worker, state)]
        running = bool(live)
        paragraphs.append("\n".join(map(printable, _progress(site, state, latest, live))))
    elif latest and (last is None or last.run not in (0, latest.id)):
        paragraphs.append(printable(f"{_title(site, latest)} was given up: the store lost a part of it."))
    if last and not running:
        paragraphs += [f"The last run ended at {last.finished}." * bool(last.finished), summary_text(last)]
    return "\n\n".join(filter(None, paragraphs)) or printable(f"No run of {site} has begun.")


def _progress(site: str, state: State, run: Run, live: list[Worker]) -> Iterator[str]:
    counts = state.counts
    if not live:
        stopped = duration(max(0, state.now - state.active))
        yield f"{_title(site, run)} has had no worker for {stopped}. The same command resumes it."
    else:
        doing = "publishing" if state.leader else "crawling"
        yield f"{_title(site, run)} is {doing}, and began {duration(max(0, state.now - run.started))} ago."
    yield ""
    yield labelled("Done", f"{counts.done:,}")
    yield labelled("Waiting", f"{counts.waiting:,}")
    yield labelled("Claimed", f"{counts.claimed:,}")
    if live:
        yield labelled("Rate", f"{sum(worker.rate for worker in live):,.1f} pages a second")
    for number, worker in enumerate(state.workers):
        rate = "silent" if _silent(worker, state) else f"{worker.rate:,.1f} a second"
        yield labelled(
            "" if number else "Workers",
            f"{worker.host}, pid {worker.pid}: {plural(worker.done, 'page')}, {rate}, "
            f"last heard {duration(max(0, state.now - worker.heard))} ago",
        )


def _title(site: str, run: Run) -> str:
    return f"Run {run.id}{f' ({run.name})' if run.name else ''} of {site}"


def _silent(worker: Worker, state: State) -> bool:
    return state.now - worker.heard > _SILENT_AFTER or bool(dead_here([worker]))

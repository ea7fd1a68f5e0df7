"""The child's side of the launcher. Run as a module, it reads its job from standard input."""

import asyncio
import logging
import os
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import msgspec

from sitemapcrawl.errors import OptionError
from sitemapcrawl.processes import pipe
from sitemapcrawl.processes.job import Job, Outcome, as_overrides, decode_job
from sitemapcrawl.processes.startup import uncollected

_ORPHAN_SECONDS = 3.0  # to give its claims back, once the parent is gone
_CRASHED = 70  # EX_SOFTWARE: not a run's result, so the worker is replaced


def main() -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # until Scrapy takes over, Ctrl-C needs no traceback
    return _serve(None, sys.stdin.fileno())


def serve_forked(job: Job, lifeline: int, inherited: list[int]) -> NoReturn:
    """Runs on top of the parent's stack, and so must neither return nor touch the parent's event loop."""
    status = _CRASHED
    try:
        for descriptor in inherited:
            os.close(descriptor)
        signal.set_wakeup_fd(-1)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [number])
        asyncio.set_event_loop(asyncio.new_event_loop())
        status = _serve(job, lifeline)
        logging.shutdown()
        sys.stdout.flush()
    finally:
        os._exit(status)


def _serve(job: Job | None, lifeline: int) -> int:
    try:
        job = job or decode_job(pipe.receive(lifeline))
        with uncollected():
            from sitemapcrawl.processes.local import run_job  # while the parent is still joining its run

        if job.by_invitation:
            job.settings.update(as_overrides({"SITEMAP_JOIN_RUN": int(pipe.receive(lifeline))}))
        threading.Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()
        try:
            outcome = run_job(job)
        except OptionError as error:
            print(error, file=sys.stderr)
            outcome = Outcome(1, error=str(error), bad_option=True)
        if job.result:
            with suppress(FileNotFoundError):  # the caller has stopped waiting
                Path(job.result).write_bytes(msgspec.json.encode(outcome))
    except pipe.Closed:
        return 1
    except Exception:
        traceback.print_exc()
        return _CRASHED
    return outcome.status


def _end_with_parent(lifeline: int) -> None:
    while os.read(lifeline, 1):
        pass
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_ORPHAN_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    sys.exit(main())

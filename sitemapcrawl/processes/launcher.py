"""Starts a crawl in a child process, which ends when its parent does."""

import asyncio
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from sitemapcrawl.processes import pipe
from sitemapcrawl.processes.job import Job, encode_job

# Seconds for a child that is told to stop, to commit its pages or finish publishing. Then it is killed.
GRACE = 60.0
_POLL = 0.005
_STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}


class _Process(Protocol):
    pid: int

    def poll(self) -> int | None: ...

    def send_signal(self, number: int, /) -> None: ...

    def kill(self) -> None: ...


class Child:
    def __init__(self, process: _Process, lifeline: int) -> None:
        self.pid = process.pid
        self.lifeline: int | None = lifeline
        self._process = process
        self._kill_at: float | None = None

    def send(self, message: bytes) -> None:
        if self.lifeline is not None:
            pipe.send(self.lifeline, message)

    def poll(self) -> int | None:
        """The exit status, which is negative for a signal, or None while it runs."""
        if self._kill_at is not None and time.monotonic() > self._kill_at:
            self._process.kill()
        status = self._process.poll()
        if status is not None:
            self._let_go()
        return status

    def stop(self) -> None:
        """Ask it to end. `poll` kills it once the grace is over."""
        if self._kill_at is None:
            self._kill_at = time.monotonic() + GRACE
            self._process.send_signal(signal.SIGTERM)
            if sys.platform != "win32":
                self._process.send_signal(signal.SIGCONT)

    def wait(self) -> int:
        while (status := self.poll()) is None:
            time.sleep(10 * _POLL)
        return status

    def end(self) -> None:
        """Stop it and wait. If the wait is interrupted, it ends as it would on this process's death."""
        try:
            self.stop()
            self.wait()
        finally:
            self._let_go()

    def _let_go(self) -> None:
        if self.lifeline is not None:
            os.close(self.lifeline)
            self.lifeline = None


async def end_all(children: list[Child]) -> None:
    for child in children:
        child.stop()
    while None in [child.poll() for child in children]:
        await asyncio.sleep(_POLL)


def describe_exit(status: int) -> str:
    return f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"


def spawn(job: Job) -> Child:
    """Start a new interpreter. The job may hold secrets, so it goes by a pipe, not the command line."""
    message = encode_job(job)
    # Our own import path holds scrapyd's egg, and the folder of a user's project.
    path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
    read_end, write_end = os.pipe()
    try:
        command = [sys.executable, "-P", "-m", "sitemapcrawl.processes.child"]
        process = subprocess.Popen(command, stdin=read_end, env=os.environ | {"PYTHONPATH": path})
    except BaseException:
        os.close(write_end)
        raise
    finally:
        os.close(read_end)
    child = Child(process, write_end)
    child.send(message)
    return child


def can_fork() -> bool:
    """A copy of this process is sound only if no other thread holds a lock, and Twisted has no reactor."""
    threads = Path("/proc/self/task")
    alone = sys.platform == "linux" and threads.is_dir() and len(list(threads.iterdir())) == 1
    return alone and "twisted.internet.reactor" not in sys.modules


def fork(job: Job, siblings: Iterable[Child]) -> Child:
    """Like `spawn`, but the child need not import Scrapy again. Call it before any store is opened."""
    from sitemapcrawl.processes.child import serve_forked

    sys.stdout.flush()
    sys.stderr.flush()
    read_end, write_end = os.pipe()
    # Until the child has its own handlers, a signal to it would wake the parent's event loop.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
    try:
        if (pid := os.fork()) == 0:
            lifelines = [sibling.lifeline for sibling in siblings if sibling.lifeline is not None]
            serve_forked(job, read_end, [write_end, *lifelines])
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        os.close(read_end)
    return Child(_Forked(pid), write_end)


class _Forked:
    """The part of Popen that Child uses."""

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self._status: int | None = None

    def poll(self) -> int | None:
        if self._status is None:
            try:
                pid, status = os.waitpid(self.pid, os.WNOHANG)
            except ChildProcessError:  # where SIGCHLD is ignored, the system has reaped it
                pid, status = self.pid, 0
            if pid:
                self._status = os.waitstatus_to_exitcode(status)
        return self._status

    def send_signal(self, number: int) -> None:
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self) -> None:
        self.send_signal(signal.SIGKILL)

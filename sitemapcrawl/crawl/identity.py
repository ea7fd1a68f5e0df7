"""Who a worker is, and whether one on this machine is known to be dead."""

import os
import secrets
import socket
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from sitemapcrawl.options.model import Options
from sitemapcrawl.store.base import Worker
from sitemapcrawl.urls.keys import hash64


def new_worker(options: Options) -> Worker:
    name = f"{_process_table()}-{secrets.token_hex(4)}"
    return Worker(name, socket.gethostname(), os.getpid(), options.concurrency, options.delay)


def dead_here(workers: Iterable[Worker]) -> list[Worker]:
    """Those whose process on this machine is gone. Their claims need not wait out the lease."""
    return [worker for worker in workers if worker.id.startswith(_process_table()) and _is_gone(worker.pid)]


@cache
def _process_table() -> str:
    """Names the set of process ids that we can see. Containers may share a host name, but not this."""
    where = socket.gethostname()
    namespace, boot = Path("/proc/self/ns/pid"), Path("/proc/sys/kernel/random/boot_id")
    if namespace.exists() and boot.exists():
        where += f"{namespace.readlink()}{boot.read_text()}"
    return f"{hash64(where) & 0xFFFFFFFF:08x}"


def _is_gone(pid: int) -> bool:
    if os.name != "posix":  # on Windows, signal 0 would end the process
        return False
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False

import signal
from contextlib import contextmanager


@contextmanager
def stopped(process):
    """The process is frozen, as one on a suspended machine is."""
    process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)

"""Short ways to say things to a store."""

from sitemapcrawl.records.page import Page, Task
from sitemapcrawl.store.base import Admission, Commit, Offer, Run, Worker

FOREVER = 100_000.0


def task(key, **fields):
    return Task(key, f"https://example.com/{key}", **fields)


def page(key, detail=""):
    return Page(key, f"https://example.com/{key}", detail=detail)


def admit(*keys, parked=False, **fields):
    return Commit(admissions=[Admission(key, task(key, **fields), parked) for key in keys])


def done(*claims):
    return [Commit(claim.id, page(claim.task.key)) for claim in claims]


def keys(grant):
    return [claim.task.key for claim in grant.claims]


def begin(store, run=1):
    assert store.begin(Run(run, "", store.state().now, {}))


def scanned(store, run=1):
    return {found.key: found.detail for batch in store.scan(run) for found in batch}


class Member:
    """A worker that counts its own exchanges: member(*commits, claims=...) is one."""

    def __init__(self, store, name="a", run=1, lease=FOREVER):
        self.store, self.name, self.run, self.lease = store, name, run, lease
        self.sequence = 0

    def __call__(self, *commits, **wishes):
        offer = Offer(Worker(self.name, "host", 1, 8, 0.0), self.sequence, self.lease, commits, **wishes)
        grant = self.store.exchange(self.run, offer)
        self.sequence += 1
        return grant

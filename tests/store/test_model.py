"""Seeded random histories, against a model that follows store/base.py word for word."""

import random

import pytest

from sitemapcrawl.store.base import Admission, Commit, Counts, Evicted
from tests.store.members import FOREVER, Member, begin, page, scanned, task


class Model:
    def __init__(self, earlier):
        self.earlier, self.pages, self.notes = earlier, {}, {}
        self.seen, self.parked, self.ready, self.again, self.held = set(), {}, [], [], {}
        self.done = 0

    def remove(self, worker, died):
        self.again += [(task, lost + died) for task, lost in self.held.pop(worker).values()]

    def admit(self, token, task):
        if token not in self.seen:
            self.seen.add(token)
            self.ready.append(task)

    def commit(self, worker, commit):
        if commit.claim is not None and self.held[worker].pop(commit.claim, None) is None:
            return
        if commit.page:
            self.pages[commit.page.key] = commit.page
            self.done += 1
        if commit.retry:
            self.again.append((commit.retry, 0))
        for note in commit.notes:
            self.notes.setdefault(note.key, note)
        for admission in commit.admissions:
            if admission.parked:
                self.parked.setdefault(admission.token, admission.task)
            else:
                self.admit(admission.token, admission.task)

    def grant(self, worker, most, grant):
        if not (self.ready or self.again or any(self.held.values())):
            for token, parked in self.parked.items():
                self.admit(token, parked)
            self.parked = {}
        assert len(grant.claims) == min(most, len(self.again) + len(self.ready))
        for claim in grant.claims:
            if self.again:
                self.again.remove((claim.task, claim.lost))
            else:
                assert (claim.task, claim.lost) == (self.ready.pop(0), 0)
            assert claim.previous == (self.earlier | self.pages).get(claim.task.key)
            self.held[worker][claim.id] = claim.task, claim.lost
        waiting = len(self.ready) + len(self.again) + len(self.parked.keys() - self.seen)
        assert grant.counts == Counts(waiting, sum(map(len, self.held.values())), self.done)
        assert [worker.id for worker in grant.workers] == sorted(self.held)

    def outcomes(self):
        return self.notes | self.pages


def random_commit(dice, universe, claim):
    def some():
        return dice.sample(universe, dice.randrange(3))

    label = str(dice.random())
    return Commit(
        claim,
        page(dice.choice(universe), label) if dice.random() < 0.7 else None,
        task(dice.choice(universe), referrer=label) if dice.random() < 0.1 else None,
        admissions=[Admission(key, task(key, referrer=label), dice.random() < 0.6) for key in some()],
        notes=[page(key, label) for key in some()],
    )


def play_run(store, run, dice, universe, model):
    members, claim_ids = {}, []
    for step in range(150):
        if not members or (len(members) < 3 and dice.random() < 0.2):
            members[f"w{step}"] = Member(store, f"w{step}", run)
        member = dice.choice(list(members.values()))
        held = model.held.setdefault(member.name, {})
        claims = [claim for claim in held if dice.random() < 0.8]
        claims += dice.sample([None, *claim_ids], 1) if dice.random() < 0.3 or not claim_ids else []
        commits = [random_commit(dice, universe, claim) for claim in claims]
        most = dice.randrange(6)
        member.lease = 0 if dice.random() < 0.05 else FOREVER
        grant = member(*commits, claims=most)

        for other in [other for other in members.values() if other is not member and not other.lease]:
            with pytest.raises(Evicted):
                members.pop(other.name)(*commits)
            model.remove(other.name, died=True)
        for commit in commits:
            model.commit(member.name, commit)
        model.grant(member.name, most, grant)
        claim_ids += [claim.id for claim in grant.claims]

        if dice.random() < 0.05:
            died = dice.random() < 0.5
            store.leave(run, members.pop(member.name).name, died=died)
            model.remove(member.name, died)

    for name in members:
        store.leave(run, name)
    last = Member(store, "last", run)
    grant = last()
    while not grant.lead:
        grant = last(*(Commit(claim.id) for claim in grant.claims), claims=50, lead=True)


@pytest.mark.parametrize("seed", range(6))
def test_random_histories(store, seed):
    dice = random.Random(seed)
    universe = [dice.randrange(-(2**63), 2**63) for _ in range(dice.choice([20, 150]))]
    earlier = {}
    for run in (1, 2):
        begin(store, run)
        model = Model(earlier)
        play_run(store, run, dice, universe, model)
        outcomes = model.outcomes()
        assert scanned(store, run) == {key: outcome.detail for key, outcome in outcomes.items()}
        assert store.pages(universe) == [(earlier | outcomes).get(key) for key in universe]
        earlier = earlier | model.pages

"""What store/base.py promises, on both engines. A lease of 0 has run out by anyone's next exchange."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from sitemapcrawl.errors import StoreError
from sitemapcrawl.records.content import Content
from sitemapcrawl.records.page import Page
from sitemapcrawl.store.base import SCAN_BATCH, Admission, Commit, Counts, Evicted, Run
from sitemapcrawl.store.codec import BATCH_BYTES
from tests.store.members import FOREVER, Member, admit, begin, done, keys, page, scanned, task
from tests.support.needs import wait_until


@pytest.fixture
def a(store):
    begin(store)
    return Member(store, "a")


@pytest.fixture
def b(a):
    return Member(a.store.twin(), "b")


def test_a_new_store_is_empty(store):
    state = store.state()
    assert (state.run, state.workers, state.counts) == (None, [], Counts())
    assert (store.blob("result"), store.pages([1]), store.fed()) == (None, [None], [])


def test_runs_begin_in_order_and_once(store):
    run = Run(1, "nightly", 1234.5, {"deny": "é"})
    assert not store.begin(replace(run, id=2))
    assert store.begin(run)
    assert not store.begin(run)
    assert (store.state().run, store.state().active) == (run, 1234.5)


def test_sites_do_not_meet(open_site):
    one, other = open_site("one.example"), open_site("other.example")
    begin(one)
    Member(one)(admit(1), Commit(page=page(2)))
    one.put_blobs({"robots": b"x"})
    assert (other.state().run, other.pages([2]), other.blob("robots")) == (None, [None], None)


def test_tasks_come_once_and_oldest_first(a, b):
    assert keys(a(admit(3, 1, 3, 2), claims=2)) == [3, 1]
    grant = b(admit(1, 2, 4), claims=9)
    assert keys(grant) == [2, 4]
    assert grant.counts == Counts(waiting=0, claimed=4, done=0)


def test_keys_keep_all_64_bits(a):
    close = [2**63 - 1, 2**63 - 2, -(2**63), 1 - 2**63, 0, 2**53, 2**53 + 1]
    grant = a(admit(*close), claims=9)
    assert keys(grant) == close
    a(*done(*grant.claims))
    assert sorted(scanned(a.store)) == sorted(close)
    assert a.store.mark(1, [(key, key) for key in close]) == close


def test_a_second_visit_has_a_token_of_its_own(a):
    (first,) = a(admit(1), claims=1).claims
    again = Commit(first.id, page(1, "first"), admissions=[Admission(99, task(1))])
    (second,) = a(again, claims=1).claims
    assert (second.task.key, second.previous.detail) == (1, "first")


def test_a_large_page_comes_back_as_it_was(a):
    content = Content("html", title="é\0", hrefs=[f"/p/{number}" for number in range(5000)])
    large = Page(1, "https://example.com/", content=content, links=bytes(range(256)))
    a(Commit(page=large))
    assert a.store.pages([1]) == [large]


def test_only_the_holder_commits_and_only_once(a, b):
    (claim,) = a(admit(1), claims=1).claims
    commit = Commit(claim.id, page(1), task(7), admissions=admit(2).admissions, notes=[page(3)])
    assert b(commit, replace(commit, claim="nonsense")).counts == Counts(0, 1, 0)
    assert a.store.pages([1, 3]) == [None, None]
    assert a(commit, commit).counts == Counts(2, 0, 1)
    assert a(commit).counts == Counts(2, 0, 1)


def test_a_retry_waits_and_then_goes_first(a):
    first, second = a(admit(1, 2), claims=2).claims
    retries = (
        Commit(first.id, retry=task(1, attempts=1), retry_in=0.05),
        Commit(second.id, retry=task(2), retry_in=FOREVER),
    )
    started = a(*retries, admit(3)).now
    wait_until(lambda: a.store.state().now > started + 0.05, "the retry")
    grant = a(claims=9, lead=True)
    assert [claim.task for claim in grant.claims] == [task(1, attempts=1), task(3)]
    assert not a(*done(*grant.claims), lead=True).lead


def test_parked_tasks_go_level_by_level(a):
    grant = a(admit(1), admit(2, 3, parked=True, depth=1), admit(2, parked=True, depth=9), claims=9)
    assert keys(grant) == [1]
    grant = a(*done(*grant.claims), claims=1)
    assert [claim.task for claim in grant.claims] == [task(2, depth=1)]
    grant = a(*done(*grant.claims), admit(1, 3, 4, parked=True), admit(3, 5), claims=9)
    assert [claim.task for claim in grant.claims] == [task(3, depth=1), task(5)]
    assert keys(a(*done(*grant.claims), claims=9, lead=True)) == [4]


def test_a_parked_task_makes_way_for_a_ready_one(a):
    grant = a(admit(1), admit(2, parked=True, depth=9), admit(2, 2, depth=1), claims=9)
    assert [claim.task for claim in grant.claims] == [task(1), task(2, depth=1)]
    assert a(*done(*grant.claims), claims=9, lead=True).lead


def test_a_dead_workers_claims_slots_and_nothing_else_come_back(a, b):
    dead = Member(a.store, "dead", lease=0)
    a(admit(1, 2, 3), claims=1)
    (late,) = dead(claims=1, slots=8, limit=8).claims
    assert [worker.id for worker in a.store.state().workers] == ["a", "dead"]
    grant = b(claims=9, slots=8, limit=8)
    assert [(claim.task.key, claim.lost) for claim in grant.claims] == [(2, 1), (3, 0)]
    assert (grant.slots, [worker.id for worker in grant.workers]) == (8, ["a", "b"])
    with pytest.raises(Evicted):
        dead(*done(late))
    assert Member(a.store, "reborn")(*done(late)).counts == Counts(0, 3, 0)


def test_a_slow_worker_that_nobody_missed_keeps_its_claims(a):
    slow = Member(a.store, "slow", lease=0)
    assert slow(*done(*slow(admit(1), claims=1).claims)).counts == Counts(0, 0, 1)


def test_losses_add_up_but_a_clean_leave_is_none(a):
    a(admit(1))
    for number, (died, lost) in enumerate([(True, 0), (False, 1), (True, 1), (False, 2)]):
        assert Member(a.store, str(number))(claims=1).claims[0].lost == lost
        a.store.leave(1, str(number), died=died)


@pytest.mark.parametrize("sequence", [0, 1, 3])
def test_an_offer_out_of_sequence_does_nothing(a, sequence):
    a(), a()
    a.sequence = sequence
    with pytest.raises(Evicted):
        a(admit(1))
    assert a.store.state().counts == Counts()


def test_slots_are_shared(a, b):
    assert a(slots=6, limit=8).slots == 6
    assert b(slots=6, limit=8).slots == 2
    assert a(slots=1, busy=5, limit=8).slots == 1
    assert b(slots=6, limit=8).slots == 3
    grant = b(slots=6, busy=2, limit=4)
    assert (grant.slots, [worker.slots for worker in grant.workers]) == (0, [5, 2])


def test_the_window_falls_at_once_and_rises_by_consent(a):
    moves = [None, (8, 6), (8, 7), (5, 9), (6, 7), (7, 3)]
    assert [a(window=move).window for move in moves] == [0, 6, 6, 6, 7, 3]


def test_turns_are_spaced_over_all_workers(a, b):
    assert a(turn=True, spacing=1000).turn
    refused = b(turn=True, spacing=5000)
    assert not refused.turn
    assert 900 < refused.next_turn <= 1000
    assert b(spacing=5000).next_turn == pytest.approx(5000)


def test_a_pause_holds_everyone_and_is_never_shortened(a, b):
    assert not a(pause=1000, turn=True).turn
    grant = b(pause=1, turn=True)
    assert not grant.turn
    assert 900 < grant.pause == grant.next_turn <= 1000


def test_one_worker_leads_and_another_takes_over(a, b):
    (claim,) = a(admit(1), claims=1).claims
    assert not b(lead=True).lead
    a.lease = 0
    grant = a(*done(claim), lead=True)
    assert (grant.lead, grant.sealed) == (True, False)
    assert not a.store.finish(1, "b", {"result": b"b"})
    grant = b(admit(2), lead=True)
    assert (grant.lead, grant.sealed, grant.counts.waiting) == (True, True, 0)
    assert not Member(a.store, "c")(lead=True).lead
    assert a.store.state().leader == "b"
    assert not a.store.finish(1, "a", {"result": b"a"})
    assert a.store.blob("result") is None


def test_finishing_ends_the_run_once(a, b):
    a.store.put_blobs({"old": b"1", "kept": b""})
    a(lead=True)
    assert a.store.finish(1, "a", {"result": b"first", "old": None})
    assert a.store.finish(1, "a", {"result": b"second"})
    assert [a.store.blob(name) for name in ("result", "old", "kept")] == [b"first", None, b""]
    assert a.store.state().run.ended
    assert b(Commit(page=page(1))).ended
    assert a.store.pages([1]) == [None]


def test_notes_yield_to_pages_and_to_earlier_notes(a):
    a(
        Commit(notes=[page(1, "first"), page(2, "first"), page(3, "first"), page(3, "later")]),
        Commit(page=page(1, "page"), notes=[page(1, "later"), page(2, "later")]),
    )
    assert scanned(a.store) == {1: "page", 2: "first", 3: "first"}
    assert keys(a(admit(3), claims=1)) == [3]


def test_a_scan_gives_large_pages_a_few_at_a_time(a):
    a(*(Commit(page=page(key, "x" * (BATCH_BYTES // 3))) for key in range(10)))
    assert sorted(map(len, a.store.scan(1))) == [1, 3, 3, 3]


def test_a_new_run_keeps_only_pages_and_blobs(a):
    store = a.store
    a(admit(1, 2), Commit(page=page(1, "old"), notes=[page(3)]), Commit(page=page(4, "old")), pause=FOREVER)
    store.count(1, {"n": 5}), store.mark(1, [(1, 1)]), store.put_blobs({"robots": b"x"})
    begin(store, 2)
    assert (store.state().workers, store.state().counts, store.blob("robots")) == ([], Counts(), b"x")
    assert a().ended
    assert (store.count(1, {"n": 1}), store.mark(1, [(1, 7)])) == ({"n": 1}, [7])
    assert (store.count(2, {"n": 0}), store.mark(2, [(1, 2)])) == ({"n": 0}, [2])
    second = Member(store, run=2)
    grant = second(admit(1), Commit(notes=[page(4, "note")]), claims=9)
    assert (grant.pause, grant.claims[0].previous) == (0, page(1, "old"))
    assert store.pages([1, 3, 4]) == [page(1, "old"), None, page(4, "note")]
    second(*done(*grant.claims))
    assert scanned(store, 2) == {1: "", 4: "note"}
    store.prune(2)
    begin(store, 3)
    assert store.pages([1, 4]) == [page(1), None]


def test_counters_and_marks_are_shared(a, b):
    assert a.store.count(1, {"x": 2, "y": 0}) == {"x": 2, "y": 0}
    assert b.store.count(1, {"x": 3, "y": -1}) == {"x": 5, "y": -1}
    assert a.store.mark(1, [(1, 10), (1, 11)]) == [10, 10]
    assert b.store.mark(1, [(2, 20), (1, 12)]) == [20, 10]


def test_large_commits_scans_and_prunes(a):
    many = range(12 * SCAN_BATCH)
    grant = a(admit(*many, parked=True), Commit(notes=[page(-1 - key) for key in many]), claims=len(many))
    assert keys(grant) == list(many)
    a(*done(*grant.claims))
    assert len(scanned(a.store)) == 2 * len(many)
    begin(a.store, 2)
    a.store.prune(2)
    assert not any(a.store.pages(many))


def test_a_scan_never_ends_short(a, b):
    (claim,) = a(admit(-1), *(Commit(page=page(key)) for key in range(3 * SCAN_BATCH)), claims=1).claims
    with pytest.raises(Evicted):
        scanned(a.store)
    a(*done(claim))
    scan = a.store.scan(1)
    next(scan)
    begin(b.store, 2)
    with pytest.raises(Evicted):
        list(scan)


def test_a_run_that_is_not_there_is_an_error(store):
    with pytest.raises(StoreError, match="in mid-run"):
        Member(store)()
    with pytest.raises(StoreError, match="in mid-run"):
        scanned(store)


def test_racing_workers_do_each_task_once(store):
    def work(name):
        own = store.twin()
        began = own.begin(Run(1, "", 0.0, {}))
        member, taken, led = Member(own, name), [], False
        grant = member(admit(1))
        while not grant.ended:
            if grant.lead:
                led = own.finish(1, name, {})
            taken += keys(grant)
            children = [
                admit(*(n for n in (key * 2, key * 2 + 1, key + 1) if n < 300)) for key in keys(grant)
            ]
            grant = member(*done(*grant.claims), *children, claims=5, lead=True)
        own.close()
        return began, led, taken

    with ThreadPoolExecutor() as pool:
        began, led, taken = zip(*pool.map(work, "abc"), strict=True)
    assert (sum(began), sum(led)) == (1, 1)
    assert sorted(key for some in taken for key in some) == list(range(1, 300))

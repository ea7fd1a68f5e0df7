"""Kills, full disks and a lost lead: the readers always find a whole sitemap."""

import itertools
import os
import resource
import shutil
import signal
import sys
import traceback

import pytest

from sitemapcrawl.errors import SitemapError
from sitemapcrawl.options.model import Options
from sitemapcrawl.publish.indexnow import announce
from sitemapcrawl.store.base import Evicted
from sitemapcrawl.store.sqlite import SqliteStore
from tests.publish.rig import SITE, pages, paths_in
from tests.publish.test_indexnow import KEY, announced
from tests.support.server import Answer

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def in_child(work):
    """The exit status of a process that does the work; negative for a signal."""
    if not (pid := os.fork()):
        try:
            work()
            os._exit(0)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def publish_until_killed(rig, rows, steps, **options):
    """SIGKILL comes before the process's next change to a file or to the store, after so many."""
    done = itertools.count()

    def step():
        if next(done) == steps:
            os.kill(os.getpid(), signal.SIGKILL)

    class Store(SqliteStore):
        def put_blobs(self, blobs):
            step()
            super().put_blobs(blobs)

    def work():
        rig.store_class = Store
        changes = {"tempfile.mkstemp", "os.rename", "os.remove"}
        sys.addaudithook(lambda event, _: event in changes and step())
        rig.publish(rows, **options)

    return in_child(work)


@pytest.mark.parametrize("options", [{}, {"gzip": True}], ids=["same names", "new names"])
def test_a_kill_at_each_step_leaves_a_whole_sitemap_and_the_next_run_tidies_up(rig, serve, options):
    engine = serve({"/": Answer()})
    rig.options |= {"max_urls_per_file": 2, "indexnow_key": KEY, "indexnow_url": engine.url}
    today = ["/p0", "/p1", "/p4", "/new"]
    for steps in itertools.count():
        rig.publish(pages(6))
        status = publish_until_killed(rig, today, steps, **options)
        assert {"/p0", "/p1", "/p4"} <= set(rig.listed()) <= {*pages(6), *today}
        assert all(paths_in(data) for name, data in rig.files().items() if not name.startswith("."))

        rig.publish(today, **options)
        assert rig.listed() == sorted(today)
        assert set(rig.files()) == {"sitemap.xml", *rig.layout()}
        with rig.store() as store:
            announce(store, Options(**rig.options), SITE)
        assert sorted(announced(engine)) == ["/new", "/p2", "/p3", "/p5"]
        if status == 0:
            break
        assert status == -signal.SIGKILL
        engine.hits.clear()
        rig.lose_state()
        shutil.rmtree(rig.out)
    assert steps >= 8


def test_a_write_that_fails_leaves_the_old_files_and_no_litter(rig):
    rig.publish(pages(3))
    before = rig.files()

    def work():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))  # the second file passes it
        with pytest.raises(SitemapError, match=r"cannot write to .*out: File too large"):
            rig.publish([*pages(2000), *(path + "x" * 200 for path in pages(2000))], max_urls_per_file=2000)

    assert in_child(work) == 0
    assert rig.files() == before


def test_a_worker_that_lost_the_lead_changes_nothing(rig):
    rig.publish(pages(2))
    before = rig.files()
    with pytest.raises(Evicted):
        rig.publish(pages(3), still_leading=lambda: False)
    assert rig.files() == before
    rig.publish(pages(3))
    assert rig.changes == {"/p2": "added"}

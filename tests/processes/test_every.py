import json
import signal

from tests.processes.family import children, is_alive, linux_only
from tests.support import runs
from tests.support.needs import wait_until
from tests.support.server import Answer, html

pytestmark = linux_only


def test_a_failed_run_does_not_end_the_schedule_and_runs_never_overlap(serve, start_crawl, tmp_path):
    running = []  # the schedule's children, at each request for robots.txt

    def robots(hit):
        running.append(children(process.pid))
        return "User-agent: *\nDisallow: /" if len(running) == 1 else Answer(status=404)

    server = serve({"/": html("/a"), "/a": html(text="a"), "/robots.txt": robots})
    feeds = json.dumps({"pages.jsonl": {"format": "jsonl", "overwrite": False}})
    process = start_crawl(server.url, {"FEEDS": feeds}, every="1s")
    wait_until(lambda: process.log.read_text().count("The next run is at") >= 2, "two good runs")
    process.terminate()
    assert process.wait(60) == 0
    assert process.log.read_text().count("This run ended with status 1") == 1
    assert {len(pids) for pids in running} == {1}
    assert len({pids[0] for pids in running}) >= 3
    assert runs.Result(tmp_path, 0, "", "").paths == ["/", "/a"]
    assert len((tmp_path / "pages.jsonl").read_text().splitlines()) >= 4


def test_sigterm_ends_the_run_and_the_schedule(slow, start_crawl):
    process = start_crawl(slow.url, every="24h", workers=2)
    slow.wait_until_busy()
    [run] = children(process.pid)
    [helper] = children(run)
    process.send_signal(signal.SIGTERM)
    assert process.wait(60) == 0
    assert not is_alive(run)
    assert not is_alive(helper)
    assert "Traceback" not in process.log.read_text()


def test_machines_on_one_schedule_share_each_named_run(serve, start_crawl, tmp_path):
    server = serve({"/": html(text="home")})
    feeds = json.dumps({"pages.jsonl": {"format": "jsonl", "overwrite": True}})
    requests = []
    for settings in ({"FEEDS": feeds}, {}):
        process = start_crawl(server.url, settings, every="@yearly", run="nightly")
        wait_until(lambda log=process.log: "The next run is at" in log.read_text(), "the first run")
        process.terminate()
        assert process.wait(60) == 0
        requests.append(len(server.hits))
    assert requests[0] == requests[1]
    assert runs.Result(tmp_path, 0, "", "").summary["run_name"].startswith("nightly@")
    assert (tmp_path / "pages.jsonl").read_text(), "the schedule emptied the run's feed"

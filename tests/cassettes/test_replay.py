from tests.cassettes.record import CASSETTE, crawl_through, record
from tests.support.needs import free_port

LISTED = ["/", *(f"/doku.php?id={name}" for name in ("green", "kinds:assam", "kinds:black", "the"))]


def test_a_crawl_of_dokuwiki_replays_with_no_server(tmp_path):
    recorded = CASSETTE.read_bytes()
    result = crawl_through(CASSETTE, f"http://127.0.0.1:{free_port()}", tmp_path)
    assert result.paths == LISTED
    assert result.reasons["/doku.php?id=start"] == "canonical"
    assert result.reasons["/doku.php?id=unwritten"] == "nofollow"
    assert result.reasons["/doku.php?id=green&do=edit"] == "nofollow"
    assert CASSETTE.read_bytes() == recorded


def test_the_cassette_can_be_recorded_again(tmp_path):
    cassette = tmp_path / "dokuwiki.json"
    assert record(cassette, tmp_path).paths == LISTED
    assert str(tmp_path) not in cassette.read_text()

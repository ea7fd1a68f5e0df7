"""Records dokuwiki.json from Debian's DokuWiki: `python -m tests.cassettes.record`."""

import json
import tempfile
from pathlib import Path

from tests.cassettes import handler
from tests.support import runs
from tests.support.apps import DokuWiki

CASSETTE = Path(__file__).with_name("dokuwiki.json")
PAGES = {
    "start": "====== Tea ======\n[[green]], [[kinds:black]], [[thé]], [[unwritten]], [[https://example.com]]",
    "green": "====== Green tea ======\nUnlike [[kinds:black#taste|black tea]], it is not oxidised.",
    "kinds:black": "====== Black tea ======\nSee [[assam]], or go back to the [[:start]].",
    "kinds:assam": "====== Assam ======\nMalty & strong.",
    "thé": "====== Thé ======\nDu thé, s'il vous plaît.",
    "orphan": "No page links here.",
}


def crawl_through(cassette, origin, folder, record=False):
    command = runs.crawl_command(origin + "/", handler.settings(cassette, origin, record))
    return runs.run(command, folder, {"PYTHONPATH": str(Path(__file__).parents[2])})


def record(cassette, folder):
    with DokuWiki(folder / "wiki") as wiki:
        wiki.save(PAGES)
        cassette.unlink(missing_ok=True)
        result = crawl_through(cassette, wiki.origin, folder, record=True)
    assert result.code == 0, result.said
    cassette.write_text(json.dumps(json.loads(cassette.read_text()), indent=1) + "\n")
    return result


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(*record(CASSETTE, Path(scratch)).paths, sep="\n")

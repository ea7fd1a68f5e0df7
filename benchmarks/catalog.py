"""A million catalog rows, against npm's sitemap package: at most 3x its time, in at most 250 MB.

The package only streams: it does not deduplicate, sort, validate, report or keep state.
"""

import argparse
import random
import re
import shutil
import subprocess
import uuid
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from benchmarks.harness import WORK, print_table, race, scratch, timed
from tests.support.runs import crawl_command, entry_files

PEER = "sitemap@9.0.1"  # the last line that runs on Node 20
BASE = "https://example.com/view"
ENTRY = re.compile(rb"<loc>([^<]+)</loc>\s*<lastmod>([^<]{19})")


def install_peer():
    folder = WORK / "catalog"
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "node_modules/sitemap").exists():
        subprocess.run(
            ["npm", "install", "--silent", "--no-package-lock", "--prefix", folder, PEER], check=True
        )
    return shutil.copy(Path(__file__).with_name("catalog_peer.mjs"), folder)


def write_catalogs(folder, rows):
    """The same objects as URLs and as identifiers, in no order. Returns a checksum of their entries."""
    chance, checksum = random.Random(1), 0
    with (folder / "urls.csv").open("w") as urls, (folder / "identifiers.csv").open("w") as identifiers:
        urls.write("url,modified\n")
        identifiers.write("identifier,modified,format,public,obsoleted,archived\n")
        for _ in range(rows):
            name = uuid.UUID(int=chance.getrandbits(128))
            time = datetime.fromtimestamp(chance.randrange(10**9, 17 * 10**8), UTC).isoformat()[:19]
            url = f"{BASE}/urn%3Auuid%3A{name}"
            urls.write(f"{url},{time}Z\n")
            identifiers.write(f"urn:uuid:{name},{time}Z,eml://ecoinformatics.org/eml-2.1.1,t,f,f\n")
            checksum += hash((url.encode(), time.encode()))
    return checksum


def contestant(command, checksum, runs=1):
    """Times the last of so many runs in one folder, and checks that it wrote every URL and date."""
    with scratch() as folder:
        for _ in range(runs):
            timing = timed(command, folder)
        for path in entry_files(folder / "sitemaps"):
            entries = ENTRY.findall(path.read_bytes())
            timing.pages += len(entries)
            checksum -= sum(map(hash, entries))
    assert checksum == 0, f"{command} wrote other entries than the catalog has"
    return timing


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    peer = install_peer()
    with scratch() as folder:
        run = partial(contestant, checksum=write_catalogs(folder, args.rows))
        of_urls = crawl_command(catalog=folder / "urls.csv")
        of_identifiers = crawl_command(catalog=folder / "identifiers.csv", entry_base=BASE)
        contestants = {
            f"npm {PEER}": partial(run, ["node", peer, folder / "urls.csv"]),
            "sitemapcrawl, the same file": partial(run, of_urls),
            "sitemapcrawl, identifiers with a format and three flags": partial(run, of_identifiers),
            "sitemapcrawl, the same file a second time": partial(run, of_urls, runs=2),
        }
        print_table(f"A catalog of {args.rows:,} rows", race(contestants, args.rounds))


if __name__ == "__main__":
    main()

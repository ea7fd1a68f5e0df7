"""Installs the peers, then runs every benchmark in turn. Run it with nothing else on the machine."""

import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.nginx import MANUALS

BENCHMARKS = (
    "peers",
    "sizes",
    "refresh",
    "distributed",
    "catalog",
    "extensions",
    "render",
    "report",
    "traps",
    "wide",
)
# Debian's packages, by a program that each brings. Peers from npm are installed by their benchmarks.
PROGRAMS = {"nginx": "nginx-light", "wget2": "wget2", "time": "time", "npm": "npm"}
PROGRAMS |= {name: name for name in ("redis-server", "chromium", "openssl")}


def main():
    missing = [package for name, package in PROGRAMS.items() if not shutil.which(name)]
    missing += [package for package, folder in MANUALS.items() if not folder.exists()]
    if missing:
        subprocess.run(["apt-get", "install", "--yes", "--no-install-recommends", *missing], check=True)
    for name in BENCHMARKS:
        print(f"\n## {name}", flush=True)
        subprocess.run(
            [sys.executable, "-m", f"benchmarks.{name}"], cwd=Path(__file__).parents[1], check=True
        )


if __name__ == "__main__":
    main()

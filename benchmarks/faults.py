"""The seeded fault run: python -m benchmarks.faults [--rounds 100] [--first-seed 0]"""

import argparse
import sys

from benchmarks.harness import scratch
from tests.distributed.faults import plan, rig

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=0)
    args = parser.parse_args()

    failed = []
    with scratch() as folder, rig(folder) as own:
        for seed in range(args.first_seed, args.first_seed + args.rounds):
            try:
                own.play(seed, plan(seed))
                print(f"seed {seed}: exact after {', '.join(plan(seed))}", flush=True)
            except AssertionError as error:
                failed.append(seed)
                print(f"FAILED {error}", flush=True)

    print(f"\n{args.rounds - len(failed)} of {args.rounds} rounds ended with the exact set of pages.")
    print(f"A reader read the published files {own.reader.reads:,} times: {len(own.reader.faults)} faults.")
    print("\n| Fault | Struck before the run had ended |\n|---|---|")
    for fault, count in sorted(own.struck.items()):
        print(f"| {fault} | {count} |")
    sys.exit(f"Failed seeds: {failed}" if failed else 0)

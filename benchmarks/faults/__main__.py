"""Injects every fault in both modes, and exits non-zero on any loss."""

import argparse
import json
import sys

from benchmarks.faults.harness import Loss
from benchmarks.faults.running import run

parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=__doc__)
parser.add_argument("--mode", choices=["default", "scaled"], help="just one of them")
parser.add_argument("--tables", type=int, default=12)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--short", action="store_true", help="each fault once, as CI does")
options = parser.parse_args()

for mode in [options.mode] if options.mode else ["default", "scaled"]:
    try:
        found = run(
            scaled=mode == "scaled", tables=options.tables, seed=options.seed, short=options.short
        )
    except Loss as loss:
        sys.exit(f"In {mode} mode, {loss}.")
    print(json.dumps({"mode": mode, **found}))

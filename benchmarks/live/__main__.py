import argparse
import json
import resource

import uvloop

from benchmarks.live import comparing

parser = argparse.ArgumentParser(prog="python -m benchmarks.live", description=comparing.__doc__)
parser.add_argument("--json", action="store_true", help="print one object, with `ratios`")
parser.add_argument("--turns", type=int, default=5)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--only", nargs="+", choices=comparing.WORKLOADS, default=comparing.WORKLOADS)
options = parser.parse_args()

most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))  # a table is six sockets
results = uvloop.run(comparing.compare(options.only, options.turns, options.seed))
print(
    json.dumps(comparing.summary(results), indent=2) if options.json else comparing.table(results)
)

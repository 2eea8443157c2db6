"""Times every feature on freshly seeded inputs, with peers beside it. Linux only; it needs 15 GB of scratch space.

python3 run.py uv run --with fastlowess python -m benchmarks [PART ...] [--seed S] [--scratch DIR]
"""

import argparse
import secrets
import tempfile
from pathlib import Path

from benchmarks import browser, commands, peers, races

PARTS = {
    "commands": commands.every_command,
    "browser": browser.every_page,
    "profiles": races.profiles,
    "dense-walks": races.dense_walks,
    "pedar": races.pedar_file,
    "lowess": peers.lowess_alone,
    "methods": peers.method_grid,
    "plain-script": peers.plain_script,
    "largest-pages": browser.largest_pages,
    "scaling": commands.scaling,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--scratch", type=Path, metavar="DIR", help="where to write (default: the temporary folder)")
    arguments = parser.parse_args()
    print(f"Seed {arguments.seed}")
    with tempfile.TemporaryDirectory(dir=arguments.scratch) as scratch:
        for name in arguments.parts or PARTS:
            print(f"\n## {name}", flush=True)
            PARTS[name](Path(scratch), arguments.seed)

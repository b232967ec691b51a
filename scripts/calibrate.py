#!/usr/bin/env python3
"""Measures how often `gavel bench` raises a false alarm, and finds a known slowdown, with a core kept busy."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

PROGRAM = """// %s
#include <stdio.h>
int main(void) {
    unsigned long steps, state = 1;
    if (scanf("%%lu", &steps) != 1) return 1;
    for (steps = steps * %d / 100; steps > 0; steps--) state = state * 6364136223846793005UL + (state >> 31);
    return puts(state ? "done" : "zero") < 0;
}
"""

# Title, the candidate's work in percent, steps, options, and the least and most share of `slower` that passes.
EXPERIMENTS: list[tuple[str, int, int, list[str], float, float]] = [
    ("the same work", 100, 8_000_000, [], 0.0, 0.01),
    ("10% slower", 110, 8_000_000, [], 0.95, 1.0),
    ("2% more instructions", 102, 1_000_000, ["--metric", "instructions", "--threshold", "1"], 1.0, 1.0),
]


def compare(gavel: Path, folder: Path, number: int, percent: int, options: list[str]) -> str:
    # Identical sources would not be timed, so the comments differ.
    (folder / "old.c").write_text(PROGRAM % (f"old {number}", 100))
    (folder / "new.c").write_text(PROGRAM % (f"new {number}", percent))
    done = subprocess.run([str(gavel), "bench", "old.c", "new.c", *options, "--json", "-"], cwd=folder,
                          env={**os.environ, "GAVEL_CACHE": str(folder / ".cache")}, capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(done.stderr)
    return str(json.loads(done.stdout)["bench"]["comparisons"][0]["result"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gavel", type=Path, default=Path(__file__).parent.parent / "build/harness/gavel")
    parser.add_argument("--count", type=int, default=100, help="comparisons in each experiment")
    arguments = parser.parse_args()
    passed = True
    with tempfile.TemporaryDirectory() as name, subprocess.Popen([sys.executable, "-c", "while True: pass"]) as load:
        try:
            folder = Path(name)
            (folder / "1.ans").write_text("done\n")
            for title, percent, steps, options, least, most in EXPERIMENTS:
                (folder / "1.in").write_text(f"{steps}\n")
                results = Counter(compare(arguments.gavel.resolve(), folder, number, percent, options)
                                  for number in range(arguments.count))
                alarms = results["slower"] + (results["faster"] if percent == 100 else 0)
                good = least <= alarms / arguments.count <= most
                passed &= good
                print(f"{title}: {dict(results)}  {'ok' if good else 'MISSED'}", flush=True)
        finally:
            load.kill()
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())

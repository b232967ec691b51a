#!/usr/bin/env python3
"""Counts how often `gavel bisect` names the commit that adds 20% of work, among 16, with a core kept busy."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from calibrate import PROGRAM

COMMITS = 16


def git(folder: Path, *words: str) -> str:
    command = ["git", "-c", "user.name=calibration", "-c", "user.email=calibration@example.invalid", *words]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout.strip()


def try_history(gavel: Path, folder: Path, seed: int) -> str:
    culprit = random.Random(seed).randrange(1, COMMITS)
    (folder / "1.in").write_text("8000000\n")
    (folder / "1.ans").write_text("done\n")
    git(folder, "init", "-q")
    commits = []
    for number in range(COMMITS):
        (folder / "a.c").write_text(PROGRAM % (f"{seed} {number}", 120 if number >= culprit else 100))
        git(folder, "add", "a.c")
        git(folder, "commit", "-qm", str(number))
        commits.append(git(folder, "rev-parse", "HEAD"))
    done = subprocess.run([str(gavel), "bisect", "a.c", "--good", commits[0], "--json", "-"], cwd=folder,
                          env={**os.environ, "GAVEL_CACHE": str(folder / ".cache")}, capture_output=True, text=True)
    if done.returncode == 2:
        return "undecided"
    return "right" if json.loads(done.stdout)["bisect"]["commits"] == [commits[culprit]] else "wrong"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gavel", type=Path, default=Path(__file__).parent.parent / "build/harness/gavel")
    parser.add_argument("--count", type=int, default=20, help="histories")
    arguments = parser.parse_args()
    results: Counter[str] = Counter()
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as load:
        try:
            for seed in range(arguments.count):
                with tempfile.TemporaryDirectory() as name:
                    results[try_history(arguments.gavel.resolve(), Path(name), seed)] += 1
        finally:
            load.kill()
    print(dict(results))
    return 0 if results["wrong"] == 0 and results["right"] >= 0.95 * arguments.count else 1


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Judges the bundled set again and again under load, killing some runs, and checks that nothing varies or is left."""

import argparse
import contextlib
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def survivors(scratch: Path) -> list[str]:
    """The processes that gavel started, which are known by the scratch folder or the cache in their command."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if str(scratch).encode() in (process / "cmdline").read_bytes():
                found.append(process.name)
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gavel", type=Path, default=ROOT / "build/harness/gavel")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("options", nargs="*", help="for gavel judge, after --")
    arguments = parser.parse_args()
    command = [str(arguments.gavel.resolve()), "judge", *arguments.options, "--json", "-"]
    moments = random.Random(1)
    results = set()
    with tempfile.TemporaryDirectory() as name, subprocess.Popen([sys.executable, "-c", "while True: pass"]) as load:
        scratch = Path(name)
        (scratch / "tmp").mkdir()
        environment = {**os.environ, "GAVEL_CACHE": f"{name}/cache", "TMPDIR": f"{name}/tmp"}
        try:
            for number in range(arguments.count):
                if number % 5 == 0:
                    with subprocess.Popen(command, cwd=ROOT, env=environment, stderr=subprocess.DEVNULL,
                                          stdout=subprocess.DEVNULL) as victim:
                        time.sleep(moments.uniform(0, 2))
                        victim.kill()
                done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True)
                if done.returncode != 0:
                    sys.exit(f"run {number + 1} exited with {done.returncode}:\n{done.stderr.decode()}")
                results.add(tuple((solution["path"], *(test["verdict"] for test in solution["tests"]))
                                  for problem in json.loads(done.stdout)["problems"]
                                  for solution in problem["solutions"]))
        finally:
            load.kill()
        files = [*scratch.glob("tmp/*"), *scratch.glob("cache/temporary/*")]
        left = survivors(scratch) + [str(file) for file in files]
    print(f"{arguments.count} runs, {len(results)} different set(s) of verdicts, left behind: {left or 'nothing'}")
    return 0 if len(results) == 1 and not left else 1


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Judges the bundled set again and again under load, killing some runs, and checks that nothing varies or is left."""

import argparse
import collections
import contextlib
import ctypes
import json
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PR_SET_CHILD_SUBREAPER = 36
# The set takes hundreds of runs, so a descriptor leaked by each would pass this limit and fail the command.
DESCRIPTORS_PER_CORE = 64
DYING_SECONDS = 10


class Soak:
    def __init__(self, command: list[str], scratch: Path, load: int) -> None:
        self.command, self.scratch, self.load = command, scratch, load
        self.environment = {**os.environ, "GAVEL_CACHE": f"{scratch}/cache", "TMPDIR": f"{scratch}/tmp"}
        self.faults: list[str] = []
        self.results: collections.Counter[tuple[str, ...]] = collections.Counter()
        (scratch / "tmp").mkdir()

    def orphans(self) -> list[int]:
        """Whatever gavel leaves becomes this process's child."""
        return [int(pid) for pid in Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
                if int(pid) != self.load]

    def expect_no_orphans(self, seconds: float, when: str) -> None:
        deadline = time.monotonic() + seconds
        while (left := self.orphans()) and time.monotonic() < deadline:
            for pid in left:
                os.waitpid(pid, os.WNOHANG)
            time.sleep(0.01)
        for pid in left:
            self.faults.append(f"{when}: {Path(f'/proc/{pid}/comm').read_text().strip()} is left")
            os.kill(pid, 9)
            os.waitpid(pid, 0)

    def kill_one(self, seconds: float, when: str) -> None:
        with subprocess.Popen(self.command, cwd=ROOT, env=self.environment, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as victim:
            with contextlib.suppress(subprocess.TimeoutExpired):
                victim.wait(seconds)
            victim.kill()
        self.expect_no_orphans(DYING_SECONDS, when)

    def judge(self, when: str) -> None:
        done = subprocess.run(self.command, cwd=ROOT, env=self.environment, capture_output=True, text=True)
        if done.returncode != 0:
            self.faults.append(f"{when}: exit status {done.returncode}\n{done.stderr}")
        self.results[tuple(f"{solution['path']} {test['name']} {test['verdict']}"
                           for problem in json.loads(done.stdout)["problems"]
                           for solution in problem["solutions"] for test in solution["tests"])] += 1
        self.expect_no_orphans(0, when)
        self.faults += [f"{when}: {file} is left" for file in self.scratch.glob("tmp/*")]

    def repeat(self, count: int) -> None:
        moments = random.Random(1)
        seconds = 10.0
        for number in range(count):
            # With no cache, the kill comes during the builds.
            if number % 25 == 0:
                shutil.rmtree(self.scratch / "cache", ignore_errors=True)
            if number % 5 == 0:
                self.kill_one(moments.uniform(0, seconds), f"the kill before run {number + 1}")
            start = time.monotonic()
            self.judge(f"run {number + 1}")
            seconds = time.monotonic() - start
        self.faults += [f"{file} is left" for file in self.scratch.glob("cache/temporary/*")]
        usual, *others = (set(result) for result, _ in self.results.most_common())
        self.faults += [f"other verdicts: {', '.join(sorted(other - usual)[:10])}" for other in others]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gavel", type=Path, default=ROOT / "build/harness/gavel")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("options", nargs="*", help="for gavel judge, after --")
    arguments = parser.parse_args()
    if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0:
        sys.exit("cannot become the parent of orphans")
    descriptors = DESCRIPTORS_PER_CORE * len(os.sched_getaffinity(0))
    resource.setrlimit(resource.RLIMIT_NOFILE, (descriptors, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    command = [str(arguments.gavel.resolve()), "judge", *arguments.options, "--json", "-"]
    with tempfile.TemporaryDirectory() as scratch, subprocess.Popen([sys.executable, "-c", "while True: pass"]) as load:
        soak = Soak(command, Path(scratch), load.pid)
        try:
            soak.repeat(arguments.count)
        finally:
            load.kill()
    print(*soak.faults, f"{arguments.count} runs, {len(soak.results)} set(s) of verdicts, {len(soak.faults)} fault(s)",
          sep="\n")
    return 1 if soak.faults else 0


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Times gavel against what people use instead. The two sides take turns, and each figure is a ratio of medians.

The memory-* workloads give the peak resident memory of one run instead. They need GNU time.
"""

import argparse
import contextlib
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GAVEL = Path(os.environ.get("GAVEL", ROOT / "build/harness/gavel")).resolve()
ROUNDS = 11

DOUBLE = r"""#include <cstdio>
int main() { long n; return std::scanf("%ld", &n) != 1 || std::printf("%ld\n", 2 * n) < 0; }
"""
STREAMS = "#include <%s>\nint main() { long n; std::cin >> n; std::cout << %s << '\\n'; }  // %s\n"
BARE_LOOP = r"""#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
int main(int argc, char **argv) {
    const int sink = creat("output", 0600);
    for (int i = 2, status = 0; i < argc; i++) {
        const int input = open(argv[i], O_RDONLY);
        if (vfork() == 0) dup2(input, 0), dup2(sink, 1), execl(argv[1], argv[1], (char *)0), _exit(1);
        if (wait(&status) < 0 || status != 0) return 1;
        close(input);
    }
}
"""

# Each side is a shell command, and how many units of work it does.
Side = tuple[str, int]


def shell(command: str) -> float:
    start = time.perf_counter()
    subprocess.run(["bash", "-ec", command], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def write_tests(count: int) -> None:
    Path("tests").mkdir()
    for number in range(count):
        Path(f"tests/{number}.in").write_text(f"{number}\n")
        Path(f"tests/{number}.ans").write_text(f"{2 * number}\n")


def tiny_tests(baseline: str, tier: str = "auto") -> tuple[Side, Side]:
    write_tests(1000)
    Path("a.cpp").write_text(DOUBLE)
    Path("loop.c").write_text(BARE_LOOP)
    shell("g++ -O2 a.cpp -o dynamic; g++ -O2 -static a.cpp -o static; gcc -O2 loop.c -o loop")
    return (f"{GAVEL} test a.cpp -j 1 --isolation {tier}", 1), (baseline, 1)


def stress(extension: str, inputs: str = "") -> tuple[Side, Side]:
    if extension == "cpp":
        for name, value in [("a", "2 * n"), ("b", "n + n")]:
            Path(f"{name}.cpp").write_text(STREAMS % ("iostream", value, ""))
        Path("g.cpp").write_text("#include <iostream>\nint main(int, char** v) { std::cout << v[1] << '\\n'; }\n")
        shell("for name in a b g; do g++ -O2 $name.cpp -o $name; done")
        a, b, g, tries = "./a", "./b", "./g", 3000
    else:
        for name, text in [("a", "2 * int(input())"), ("b", "int(input()) << 1"), ("g", "__import__('sys').argv[1]")]:
            Path(f"{name}.py").write_text(f"print({text})\n")
        a, b, g, tries = "python3 a.py", "python3 b.py", "python3 g.py", 400
    loop = f"for i in $(seq {tries // 20}); do {g} $i > in; {a} < in > out; {b} < in > ans; cmp out ans; done"
    inputs = inputs or f"--gen g.{extension}"
    ours = f"{GAVEL} stress a.{extension} --ref b.{extension} {inputs} --iterations {tries} -j 1"
    return (ours, tries), (loop, tries // 20)


def compare() -> tuple[Side, Side]:
    numbers = random.Random(1)
    block = "".join(f"{numbers.randrange(10**9)}\n" for _ in range(100_000))
    for name in ("output", "answer"):
        Path(name).write_text(block * 100)
    return (f"{GAVEL} compare output answer", 1), ("cmp output answer", 1)


def rebuild(edit: str) -> tuple[Side, Side]:
    write_tests(3)
    Path("a.cpp").write_text(STREAMS % ("bits/stdc++.h", "2 * n", ""))
    shell(f"{GAVEL} test a.cpp")
    deadline = time.monotonic() + 60
    while not any(Path(".cache/entries").rglob("*.gch")) and time.monotonic() < deadline:
        time.sleep(0.2)
    return (f"{edit}{GAVEL} test a.cpp -j 1", 1), ("g++ -O2 a.cpp -o a; for t in tests/*.in; do ./a < $t; done", 1)


def batch_of_python() -> tuple[Side, Side]:
    tests, submissions = 20, 10
    write_tests(tests)
    Path("p.jsonl").write_text(json.dumps({"id": "p", "path": "tests"}))
    sources = [f"print(2 * int(input()))  # {number}" for number in range(submissions)]
    Path("s.jsonl").write_text("\n".join(json.dumps({"id": number, "problem": "p", "language": "py", "source": source})
                                         for number, source in enumerate(sources)))
    Path("a.py").write_text(sources[0])
    return ((f"rm -f r.jsonl; {GAVEL} batch s.jsonl --problems p.jsonl --out r.jsonl -j 1", submissions),
            ("for t in tests/*.in; do python3 a.py < $t > out; cmp out ${t%in}ans; done", 1))


def batch_of_cpp() -> tuple[Side, Side]:
    """The header is precompiled in the first round, which does not count."""
    write_tests(20)
    Path("p.jsonl").write_text(json.dumps({"id": "p", "path": "tests"}))
    source = STREAMS % ("bits/stdc++.h", "2 * n", "SERIAL")
    Path("model.jsonl").write_text(json.dumps({"id": 1, "problem": "p", "language": "cpp", "source": source}))
    Path("a.cpp").write_text(source)
    return ((f'rm -f r.jsonl; sed "s/SERIAL/$RANDOM $$/" model.jsonl > s.jsonl; '
             f"{GAVEL} batch s.jsonl --problems p.jsonl --out r.jsonl -j 1", 1),
            ("g++ -O2 a.cpp; for t in tests/*.in; do ./a.out < $t > out; cmp out ${t%in}ans; done", 1))


WORKLOADS: dict[str, Callable[[], tuple[Side, Side]]] = {
    "tiny-floor": lambda: tiny_tests("./loop ./static tests/*.in"),
    "tiny-landlock": lambda: tiny_tests("./loop ./static tests/*.in", "landlock"),
    "tiny-shell": lambda: tiny_tests("for t in tests/*.in; do ./dynamic < $t > out; cmp out ${t%in}ans; done"),
    "stress-cpp": lambda: stress("cpp"),
    "stress-spec": lambda: stress("cpp", "--spec n:1..1e9"),
    "stress-python": lambda: stress("py"),
    "batch-python": batch_of_python,
    "batch-cpp": batch_of_cpp,
    "compare": compare,
    "edit": lambda: rebuild("echo // $RANDOM $$ >> a.cpp; "),
    "unchanged": lambda: rebuild(""),
}


def many_tests() -> str:
    write_tests(10_000)
    return "test a.cpp --json report.json"


def huge_input() -> str:
    write_tests(1)
    with open("tests/0.in", "a") as file:
        file.writelines("0 " * (1 << 19) for _ in range(1024))
    return "test a.cpp"


def many_tries() -> str:
    return "stress a.cpp --ref a.cpp --spec n:1..1e18 --iterations 1000000"


# Each sets its files up, and gives gavel's arguments.
MEMORY_WORKLOADS = {"memory-tests": many_tests, "memory-input": huge_input, "memory-stress": many_tries}


def peak_memory(name: str) -> str:
    Path("a.cpp").write_text(DOUBLE)
    arguments = MEMORY_WORKLOADS[name]()
    # The peak covers gavel's children too, so the compiler has its turn first.
    shell(f"{GAVEL} {arguments} {'--iterations 1' if name == 'memory-stress' else '--only 0'}")
    shell(f"env time -f %M -o peak {GAVEL} {arguments}")
    return f"{int(Path('peak').read_text()) / 1024:.0f} MiB"


def ratio(name: str) -> str:
    sides = WORKLOADS[name]()
    rounds = [[shell(command) / units for command, units in sides] for _ in range(ROUNDS + 1)][1:]
    ours, theirs = (statistics.median(times) for times in zip(*rounds))
    return (f"gavel {ours * 1000:8.2f} ms  baseline {theirs * 1000:8.2f} ms  "
            f"{ours / theirs:6.3f} x the time, {theirs / ours:5.1f} x the speed")


def main() -> None:
    known = [*WORKLOADS, *MEMORY_WORKLOADS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(known)}; default: all")
    names = parser.parse_args().names or known
    if not set(names) <= set(known):
        parser.error("there is no workload of that name")
    # A version manager's shim would slow the shell loops down.
    os.environ["PATH"] = f"{Path(sys.executable).resolve().parent}:{os.environ['PATH']}"
    for name in names:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            os.environ["GAVEL_CACHE"] = f"{folder}/.cache"
            print(f"{name:14} {ratio(name) if name in WORKLOADS else peak_memory(name)}", flush=True)


if __name__ == "__main__":
    main()

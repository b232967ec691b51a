"""Finds the initializers for which GCC 12 destroys a member twice if an exception passes.

In `Outer{{name, 0}, may_throw()}` it cleans up both the inner aggregate and its members, until the end of the whole
expression. Naming the type, as in `Outer{Inner{name, 0}, may_throw()}`, avoids that. This reads the compiler's own
intermediate code, so it finds nothing with a compiler that lacks the fault.

usage: find_double_destruction.py BUILD_FOLDER
"""
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Iterator, NamedTuple

PLACE = re.compile(r"\[([^\]\s]+:\d+):\d+(?: discrim \d+)?\] ")
# Its argument is an address, which may be computed on the line before.
DESTRUCTOR = re.compile(r"::~\w+ \(&(.+?)\);|= &(.+?);.*::~")
# Other calls fail only when memory runs out.
THROWING_CALL = re.compile(r"(?:^|= )((?:gavel::|std::filesystem::(?!__cxx11)|std::function<)[^;]*?) \(")
HARMLESS_CALL = re.compile(r"(\w+)::(\1|~\1|operator=)$|^std::function<.*::(function|operator=)")


class Cleanup(NamedTuple):
    """A try block, by its lines, whose handler destroys a part of an object that is being built."""

    start: int
    end: int
    part: str
    # The handler does so unless this variable has been set to 0.
    flag: str


def intermediate_code(command: str, folder: str) -> list[str]:
    arguments = []
    words = iter(shlex.split(command))
    for word in words:
        if word in ("-o", "-MQ", "-MF"):
            next(words)
        elif word != "-MD":
            arguments.append(word)
    # With -flto, it stops before it makes machine code.
    arguments += ["-w", "-O0", "-flto", "-S", "-o", os.devnull, "-fdump-tree-gimple-lineno=stdout"]
    done = subprocess.run(arguments, cwd=folder, check=True, stdout=subprocess.PIPE, errors="replace")
    return done.stdout.split("\n")


def cleanups(lines: list[str]) -> Iterator[Cleanup]:
    """Inner blocks come first."""
    start_by_indent = {}
    for number, line in enumerate(lines):
        if line.endswith(" try"):
            start_by_indent[len(line) - len(line.lstrip())] = number
        elif line.endswith(" catch") and " if (" in lines[number + 2]:
            destructor = DESTRUCTOR.search(PLACE.sub("", lines[number + 4] + lines[number + 5]))
            if destructor:
                flag = lines[number + 2].partition(" if (")[2].split()[0]
                part = (destructor[1] or destructor[2]).replace("->", ".")
                yield Cleanup(start_by_indent[len(line) - len(line.lstrip())], number, part, flag)


def calls_under_both(lines: list[str], member: Cleanup, whole: Cleanup) -> Iterator[str]:
    for number in range(member.start, whole.end):
        code, place = PLACE.sub("", lines[number]).strip(), PLACE.search(lines[number])
        if code == f"{member.flag} = 0;":
            return
        call = THROWING_CALL.search(code)
        if number > whole.start and call and place and not HARMLESS_CALL.search(call[1]):
            yield f"{place[1]}: name the type of the inner braces, since {call[1][:80]} may throw"


def faults_in(entry: dict[str, str]) -> set[str]:
    lines = intermediate_code(entry["command"], entry["directory"])
    faults: set[str] = set()
    inner_blocks: list[Cleanup] = []
    for outer in cleanups(lines):
        for inner in reversed(inner_blocks):
            if inner.end < outer.start:
                break
            if outer.part.startswith(inner.part + "."):
                faults.update(calls_under_both(lines, outer, inner))
        inner_blocks.append(outer)
    return faults


def main() -> int:
    entries = [entry for entry in json.loads(Path(sys.argv[1], "compile_commands.json").read_text(encoding="utf-8"))
               if re.match(r"harness/(?!tests/|benchmarks/).*\.cpp\.o$", entry["output"])]
    with ProcessPoolExecutor() as pool:
        faults = sorted({fault for found in pool.map(faults_in, entries) for fault in found})
    print(*faults, f"double destruction: {len(faults)} found in {len(entries)} units", sep="\n")
    return 1 if faults or not entries else 0


if __name__ == "__main__":
    sys.exit(main())

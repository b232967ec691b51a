"""Prints how many cases passed, failed and were skipped in the last `meson test`.

usage: count_cases.py MESON_LOGS_FOLDER
"""
import json
import re
import sys
from collections import Counter
from pathlib import Path

# The line that ends a case in TAP or in GoogleTest, whose closing list of failures has no times. First match wins.
CASE_LINES = {
    "skipped": re.compile(r"ok\b.*#\s*(?i:skip)|\[  SKIPPED \] .* \(\d+ ms\)$"),
    "failed": re.compile(r"not ok\b|\[  FAILED  \] .* \(\d+ ms\)$"),
    "passed": re.compile(r"ok\b|\[       OK \] .* \(\d+ ms\)$"),
}


def count_cases(result: str, output: str) -> Counter[str]:
    """A Meson test that lists no cases is one case. One that crashes or times out adds a failure."""
    counts: Counter[str] = Counter()
    for line in output.splitlines():
        counts.update([outcome for outcome, pattern in CASE_LINES.items() if pattern.match(line)][:1])
    overall = {"OK": "passed", "SKIP": "skipped"}.get(result, "failed")
    if not counts or (overall == "failed" and not counts["failed"]):
        counts[overall] += 1
    return counts


def main(logs: Path) -> None:
    total: Counter[str] = Counter()
    with open(logs / "testlog.json", encoding="utf-8") as log:
        for test in map(json.loads, log):
            total += count_cases(test["result"], test["stdout"] or "")
    print(total["passed"], total["failed"], total["skipped"])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))

"""An output validator that compares the tokens of each line. With the flag `unordered`, lines may come in any order."""

import sys
from pathlib import Path


def lines_of(text: bytes, is_unordered: bool) -> list[list[bytes]]:
    lines = [line.split() for line in text.split(b"\n")]
    while lines and not lines[-1]:
        lines.pop()
    return sorted(lines) if is_unordered else lines


def main() -> int:
    _, answer, feedback, *flags = sys.argv[1:]
    is_unordered = "unordered" in flags
    if lines_of(sys.stdin.buffer.read(), is_unordered) == lines_of(Path(answer).read_bytes(), is_unordered):
        return 42
    Path(feedback, "judgemessage.txt").write_text("the lines differ from the answer's\n")
    return 43


if __name__ == "__main__":
    sys.exit(main())

"""Writes the list that `gavel --prebuilt` reads.

usage: write_prebuilt.py OUTPUT [SOURCE EXECUTABLE FLAGS]...
"""
import hashlib
import json
import sys
from pathlib import Path

from includes import with_local_headers


def sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def describe(source: Path, executable: Path, flags: list[str]) -> dict[str, object] | None:
    """None if a file changed after the build: its digest would vouch for code that the executable does not hold."""
    digests = {file: sha256(file) for file in with_local_headers(source)}
    if any(file.stat().st_mtime_ns > executable.stat().st_mtime_ns for file in digests):
        return None
    return {
        "source": str(source.resolve()),
        "executable": str(executable.resolve()),
        "executable_sha256": sha256(executable),
        "flags": flags,
        "files": {str(file): digest for file, digest in digests.items()},
    }


def main(arguments: list[str]) -> None:
    if len(arguments) % 3 != 1:
        sys.exit(__doc__)
    output = Path(arguments[0])
    entries = [describe(Path(source), Path(executable), flags.split())
               for source, executable, flags in zip(arguments[1::3], arguments[2::3], arguments[3::3])]
    draft = output.with_name(output.name + ".tmp")
    listing = {"entries": [entry for entry in entries if entry is not None]}
    draft.write_text(json.dumps(listing, indent=2) + "\n", encoding="utf-8")
    draft.replace(output)


if __name__ == "__main__":
    main(sys.argv[1:])

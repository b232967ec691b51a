"""Finds the local headers of a C or C++ source."""
import re
from collections.abc import Sequence
from pathlib import Path

QUOTED_INCLUDE = re.compile(rb'^\s*#\s*include\s*"([^"\n]+)"', re.MULTILINE)


def with_local_headers(source: Path, include_folders: Sequence[Path] = ()) -> list[Path]:
    """The source, then every file that it reaches through #include "...", as absolute paths."""
    found = [source.resolve()]
    for file in found:
        for name in QUOTED_INCLUDE.findall(file.read_bytes()):
            candidates = ((folder / name.decode()).resolve() for folder in (file.parent, *include_folders))
            header = next((path for path in candidates if path.is_file()), None)
            if header is not None and header not in found:
                found.append(header)
    return found

"""Runs clang-tidy on every source that Meson compiles, except those unchanged since they were last clean.

usage: tidy.py CLANG_TIDY BUILD_FOLDER
"""
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from includes import with_local_headers

ROOT = Path(__file__).resolve().parent.parent
GCC_ONLY_FLAGS = {"-fpch-preprocess", "-Winvalid-pch", "-Werror"}


@dataclass
class Unit:
    source: Path
    arguments: list[str]


def clang_arguments(command: str) -> list[str]:
    """Meson passes g++'s precompiled header with -include, and clang cannot read it."""
    arguments = []
    words = iter(shlex.split(command))
    for word in words:
        if word == "-include":
            next(words)
        elif word not in GCC_ONLY_FLAGS:
            arguments.append(word)
    return arguments


def read_units(build: Path) -> list[Unit]:
    units: dict[Path, Unit] = {}
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        source = (build / entry["file"]).resolve()
        if source.suffix in (".c", ".cpp") and not source.is_relative_to(build):
            units.setdefault(source, Unit(source, clang_arguments(entry["command"])))
    return list(units.values())


def fingerprint(unit: Unit, build: Path, version: str) -> str:
    folders = [build / word[2:] for word in unit.arguments if word.startswith("-I")]
    settings = [folder / ".clang-tidy" for folder in unit.source.parents if folder.is_relative_to(ROOT)]
    digest = hashlib.sha256(json.dumps([version, unit.arguments]).encode())
    for file in with_local_headers(unit.source, folders) + [file for file in settings if file.exists()]:
        digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()


def main(clang_tidy: str, build: Path) -> int:
    units = read_units(build)
    workspace = build / "tidy"
    clean = workspace / "clean"
    clean.mkdir(parents=True, exist_ok=True)
    database = [{"directory": str(build), "file": str(unit.source), "arguments": unit.arguments} for unit in units]
    (workspace / "compile_commands.json").write_text(json.dumps(database), encoding="utf-8")
    version = subprocess.check_output([clang_tidy, "--version"], text=True)

    def is_clean(unit: Unit) -> bool:
        mark = clean / fingerprint(unit, build, version)
        if mark.exists():
            return True
        result = subprocess.run([clang_tidy, "--quiet", "-p", str(workspace), str(unit.source)],
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
        if result.returncode != 0:
            print(f"{unit.source}:\n{result.stdout}", flush=True)
            return False
        # A file edited during the check has not been checked.
        if fingerprint(unit, build, version) == mark.name:
            mark.touch()
        return True

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(is_clean, units))
    print(f"clang-tidy: {sum(results)} of {len(results)} sources are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], Path(sys.argv[2]).resolve()))

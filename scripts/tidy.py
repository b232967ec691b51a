"""Runs clang-tidy on every source that Meson compiles, except those unchanged since they were last clean.

usage: tidy.py CLANG_TIDY BUILD_FOLDER
"""
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from includes import with_local_headers

ROOT = Path(__file__).resolve().parent.parent
GCC_ONLY_FLAGS = {"-fpch-preprocess", "-Winvalid-pch", "-Werror"}
BATCH_SIZE = 24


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


def parts_of(unity_file: Path) -> list[Path]:
    """The sources that Meson has joined into one."""
    return [Path(name).resolve() for name in re.findall(r"#include<(.*)>", unity_file.read_text("utf-8"))]


def read_units(build: Path) -> list[Unit]:
    units: dict[Path, Unit] = {}
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        source = (build / entry["file"]).resolve()
        arguments = [word for word in clang_arguments(entry["command"]) if word != entry["file"]]
        for part in parts_of(source) if "-unity" in source.name else [source]:
            if part.suffix in (".c", ".cpp") and not part.is_relative_to(build):
                units.setdefault(part, Unit(part, arguments))
    return list(units.values())


def fingerprint(unit: Unit, build: Path, version: str) -> str:
    folders = [build / word[2:] for word in unit.arguments if word.startswith("-I")]
    settings = [folder / ".clang-tidy" for folder in unit.source.parents if folder.is_relative_to(ROOT)]
    digest = hashlib.sha256(json.dumps([version, unit.arguments]).encode())
    for file in with_local_headers(unit.source, folders) + [file for file in settings if file.exists()]:
        digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()


def private_names(unit: Unit) -> set[str]:
    """Roughly what the source declares at the top level of its unnamed namespaces."""
    text = unit.source.read_text("utf-8")
    private = "".join(re.findall(r"^namespace \{$(.*?)^\}  // namespace$", text, re.S | re.M))
    declaration = r"^(?!TEST|INSTANTIATE|BENCHMARK)[\w\[][^\n(={]*?(\w+)(?: final)?\s*(?:[(={;]|\[\w*\]| : )"
    return set(re.findall(declaration, private, re.M))


def make_batches(units: list[Unit]) -> list[list[Unit]]:
    """Most of clang-tidy's time goes to the standard headers, so sources that can share them are checked as one."""
    batches: list[tuple[list[Unit], set[str]]] = []
    for unit in units:
        names = private_names(unit)
        for members, taken in batches:
            first = members[0]
            if (len(members) < BATCH_SIZE and can_share(first) and can_share(unit) and not names & taken
                    and shaping_flags(first) == shaping_flags(unit)):
                members.append(unit)
                taken |= names
                break
        else:
            batches.append(([unit], names))
    return sorted((members for members, _ in batches), key=len, reverse=True)


def can_share(unit: Unit) -> bool:
    """Not a program of its own, nor a source whose macros or using-directives would reach the next."""
    text = unit.source.read_text("utf-8")
    stands_alone = re.search(r"^(#define|using enum|using namespace|int main|extern)", text, re.M)
    return unit.source.suffix == ".cpp" and unit.source.is_relative_to(ROOT / "harness") and not stands_alone


def shaping_flags(unit: Unit) -> list[str]:
    return [word for word in unit.arguments if word.startswith(("-I", "-D"))]


def check(clang_tidy: str, build: Path, batch: list[Unit]) -> tuple[bool, str]:
    source, options = batch[0].source, []
    flags = batch[0].arguments[1:]
    if len(batch) > 1:
        text = "".join(f"#include {json.dumps(str(unit.source))}\n" for unit in batch)
        source = build / "tidy" / f"{hashlib.sha256(text.encode()).hexdigest()}.cpp"
        source.write_text(text, encoding="utf-8")
        options = [f"--config-file={ROOT / '.clang-tidy'}", "--checks=-bugprone-suspicious-include"]
    result = subprocess.run([clang_tidy, "--quiet", *options, str(source), "--", *flags], cwd=build,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    return result.returncode == 0, result.stdout


def main(clang_tidy: str, build: Path) -> int:
    units = read_units(build)
    clean = build / "tidy/clean"
    clean.mkdir(parents=True, exist_ok=True)
    version = subprocess.check_output([clang_tidy, "--version"], text=True)
    marks = {unit.source: clean / fingerprint(unit, build, version) for unit in units}

    def is_clean(batch: list[Unit]) -> bool:
        passed, output = check(clang_tidy, build, batch)
        if not passed and len(batch) > 1 and "clang-diagnostic-error" in output:
            # Two of its sources clash, or one does not compile.
            half = len(batch) // 2
            return is_clean(batch[:half]) & is_clean(batch[half:])
        if not passed:
            print(output, flush=True)
        for unit in batch if passed else []:
            # A file edited during the check has not been checked.
            if fingerprint(unit, build, version) == marks[unit.source].name:
                marks[unit.source].touch()
        return passed

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(is_clean, make_batches([unit for unit in units if not marks[unit.source].exists()])))
    print(f"clang-tidy: {sum(mark.exists() for mark in marks.values())} of {len(units)} sources are clean")
    return 0 if units and all(results) else 1


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], Path(sys.argv[2]).resolve()))

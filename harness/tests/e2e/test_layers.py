"""The harness keeps its layers: what a folder may include, where heavy headers go, and who prints or exits."""
import re
import unittest
from pathlib import Path

HARNESS = Path(__file__).resolve().parents[2]
ROWS = [
    ["base"],
    ["model", "store", "sandbox", "stats", "spec"],
    ["formats", "check", "toolchain", "infer"],
    ["exec"],
    ["judge", "cluster"],
    ["stress", "perf"],
    ["audit", "course", "library"],
    ["app"],
    ["report", "service"],
    ["cli"],
]
ROW_OF = {folder: row for row, folders in enumerate(ROWS) for folder in folders}
OUTSIDE_THE_LAYERS = {"tests", "benchmarks", "pch", "tools"}
SEPARATE_PROGRAMS = ("sandbox/helper/", "toolchain/fork_servers/", "app/starter/")

INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">]+)', re.MULTILINE)
HEAVY_HEADER = re.compile(r"(boost|cereal|CLI|nlohmann|yaml-cpp|SQLiteCpp|nats|toml\+\+)/"
                          r"|(sqlite3|nats|httplib|pugixml)\.h")
COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*|/\*.*?\*/|R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\\w+|\\.|[^'\\\n])'""", re.DOTALL)
PRINT_OR_EXIT = re.compile(r"""
    \bstd::(cout|cerr|clog)\b
  | (?<![\w.>:])(std::|::)?(printf|vprintf|puts|putchar|perror|exit|_exit|_Exit|quick_exit|abort)\s*\(
  | \bfmt::print(ln)?\s*\(
  | \b(fprintf|fputs|fputc|putc|fwrite|dprintf|write\w*)\s*\([^;]*(?<![.>])\b(stdout|stderr|STD(OUT|ERR)_FILENO)\b
""", re.VERBOSE)


def forbidden_includes(path, text):
    folder = path.split("/")[0]
    found = []
    for header in INCLUDE.findall(text):
        other = header.split("/")[0]
        if ".." in header.split("/") or other in OUTSIDE_THE_LAYERS:
            found.append(header)
        elif other != folder and other in ROW_OF and ROW_OF[other] >= ROW_OF[folder]:
            found.append(header)
    return found


def heavy_includes(path, text):
    return [] if path.endswith((".c", ".cpp")) else list(filter(HEAVY_HEADER.match, INCLUDE.findall(text)))


def prints_and_exits(path, text):
    if path.startswith(("cli/", *SEPARATE_PROGRAMS)):
        return []
    return [match.group() for match in PRINT_OR_EXIT.finditer(COMMENT_OR_LITERAL.sub(" ", text))]


def harness_sources():
    files = sorted(file.relative_to(HARNESS) for file in HARNESS.rglob("*")
                   if file.suffix in (".c", ".cpp", ".h", ".hpp"))
    return [file for file in files if file.parts[0] not in OUTSIDE_THE_LAYERS]


class Layers(unittest.TestCase):
    def assert_kept(self, rule):
        files = [file for file in harness_sources() if file.parts[0] in ROW_OF]
        self.assertTrue(files)
        faults = [f"{file}: {fault}" for file in files
                  for fault in rule(file.as_posix(), (HARNESS / file).read_text(encoding="utf-8"))]
        self.assertEqual(faults, [])

    def test_every_source_is_in_a_layer(self):
        self.assertEqual([str(file) for file in harness_sources() if file.parts[0] not in ROW_OF], [])

    def test_a_folder_includes_only_rows_above_its_own(self):
        self.assert_kept(forbidden_includes)

    def test_no_header_includes_a_heavy_header(self):
        self.assert_kept(heavy_includes)

    def test_only_cli_prints_or_exits(self):
        self.assert_kept(prints_and_exits)


class PlantedFaults(unittest.TestCase):
    def test_includes_from_below_or_beside_are_found(self):
        for header in ("cli/options.hpp", "store/cache.hpp", "../cli/options.hpp", "tests/support.hpp"):
            self.assertEqual(forbidden_includes("model/job.hpp", f'#include "{header}"'), [header])
        self.assertEqual(forbidden_includes("model/job.hpp", '#include "base/a.hpp"\n#include "model/b.hpp"'), [])

    def test_a_heavy_header_is_found_only_in_a_header(self):
        self.assertTrue(heavy_includes("report/json.hpp", "#include <nlohmann/json.hpp>"))
        self.assertFalse(heavy_includes("report/json.cpp", "#include <nlohmann/json.hpp>"))

    def test_printing_and_exiting_are_found_only_in_code(self):
        for code in ("std::cerr << x;", "std::exit(1);", "_exit(1);", 'fmt::print("x");', 'fputs("x", stderr);'):
            self.assertTrue(prints_and_exits("judge/run.cpp", code), code)
            self.assertFalse(prints_and_exits("cli/main.cpp", code), code)
        for code in ("// exit(1)", 'auto text = "exit(1)";', "child.exit(1);", "snprintf(a, b, c);"):
            self.assertFalse(prints_and_exits("judge/run.cpp", code), code)


if __name__ == "__main__":
    unittest.main()

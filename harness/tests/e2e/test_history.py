"""The history file, and `gavel history`."""
import sqlite3
from contextlib import closing
from pathlib import Path

from support import SUM_C, SUM_TESTS, GavelTest

FORMAT_1 = Path(__file__).with_name("history_format_1.sql").read_text("utf-8")
DEFAULT_FILE = ".gavel/history.db"
BENCH = ["bench", "sum.c", "--tests", "tests", "--seconds", "0.1"]


class History(GavelTest):
    def setUp(self):
        super().setUp()
        self.write({"sum.c": SUM_C, **SUM_TESTS})

    def database(self, script, name=DEFAULT_FILE):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(script)

    def entries(self, *arguments):
        return self.gavel("history", *arguments, status=0).report["history"]

    def names(self, *arguments):
        return [entry["name"] for entry in self.entries(*arguments)]

    def everything(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

    def test_reading_creates_nothing(self):
        self.write({"empty.db": ""})
        before = self.everything()
        self.assertEqual(self.entries(), [])
        self.assertEqual(self.entries("--history", "empty.db"), [])
        self.assertEqual(self.everything(), before)

    def test_an_empty_file_is_a_new_history_whatever_its_name(self):
        self.write({":memory:": ""})
        self.gavel(*BENCH, "--save", "it's\x1b[2J", "--history", ":memory:", status=0)
        self.assertEqual(self.names("--history", ":memory:"), ["it's\x1b[2J"])
        self.assertNotIn("\x1b", self.gavel("history", "--history", ":memory:").stdout)

    def test_files_that_are_not_ours_are_refused_untouched(self):
        self.write({"short.txt": "x", "long.txt": "words\n" * 900, "folder/inside": ""})
        self.database("PRAGMA journal_mode = WAL; CREATE TABLE records (x);", "theirs.db")
        self.database(FORMAT_1 + "PRAGMA user_version = 9999;", "newer.db")
        before = self.everything()
        for name, words in {"short.txt": "not an SQLite", "long.txt": "not an SQLite", "folder": "a folder",
                            "theirs.db": "another program", "newer.db": "newer gavel"}.items():
            for command in (["history"], [*BENCH, "--save", "v"]):
                with self.subTest(name=name, command=command[0]):
                    self.assert_refused([*command, "--history", name], words, file=name)
                    self.assertEqual(self.everything(), before)

    def test_damage_is_reported(self):
        self.database(FORMAT_1 + "UPDATE contents SET bytes = x'00';")
        self.assert_refused([*BENCH, "--baseline", "first"], "damaged", file=DEFAULT_FILE)
        self.write({DEFAULT_FILE: (self.folder / DEFAULT_FILE).read_bytes()[:5000]})
        self.assert_refused(["history"], "restore", file=DEFAULT_FILE)

    def test_format_1_opens_whole(self):
        self.database(FORMAT_1)
        expected = {
            "name": "second", "time": "2026-01-03T12:00:00Z", "commit": "3abcdef0" * 5, "dirty": True, "path": "sum.c",
            "problem": "sum", "machine": "desk", "compiler": "gcc 12.2.0", "flags": ["-DZERO=0", "-DNONE=0", "-O0"],
            "cpu_ms": 301.5, "memory_kib": 2048, "shift": 3, "changed": ["flags"],
            "tests": [{"name": "1", "cpu_ms": 0.5, "memory_kib": 1024},
                      {"name": "2", "cpu_ms": 301, "memory_kib": 2048}]}
        before = self.entries()
        self.assertEqual({key: before[2][key] for key in expected}, expected)
        # The saved source builds only with its header and both lists of flags.
        run = self.gavel(*BENCH, "--baseline", "first", "--save", "third", "--threshold", "10000", status=0)
        self.assertEqual([each["baseline"] for each in run.report["bench"]["comparisons"]], ["first:sum.c"])
        self.assertEqual(self.names(), ["first", "away", "second", "third"])
        self.assertEqual(self.entries()[:3], before)

    def test_the_terminal_keeps_machines_apart_and_marks_changes(self):
        self.database(FORMAT_1)
        desk, laptop = self.gavel("history", status=0).stdout.split("on laptop")
        self.assertRegex(desk, r"second +3abcdef\+ +2026-01-03 +301.5 ms .*█.*3.0× slower; new flags")
        self.assertIn("away", laptop)
        self.assertNotIn("slower", laptop)

    def test_paths_choose_solutions(self):
        self.database(FORMAT_1 + "UPDATE records SET path = 'gone/b.c' WHERE name = 'away';")
        self.assertEqual(self.names("gone"), ["away"])
        self.assertEqual(self.names("./sum.c"), ["first", "second"])
        run = self.gavel("history", "go", status=0)
        self.assertEqual(run.report["history"], [])
        self.assertEqual([each["file"] for each in run.diagnostics("warning")], ["go"])

    def test_a_test_that_changes_under_its_name_is_noticed(self):
        for name, given in (("a", "1 2\n"), ("b", "1 2\r\n"), ("c", "2 1\n")):
            self.write({"tests/1.in": given})
            self.gavel(*BENCH, "--save", name, status=0)
        self.assertEqual([entry["changed"] for entry in self.entries()], [[], [], ["tests"]])

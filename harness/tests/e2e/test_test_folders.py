"""Tests as they come: naming conventions, the places searched, zip files and CPH's saved tests."""

import json
import stat
import struct
import warnings
import zipfile

from support import GavelTest

ECHO = "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }\n"
PROGRAM = b"\x7fELF\x02\x01\x01\0"


class FolderCase(GavelTest):
    def setUp(self):
        super().setUp()
        self.write({"echo.c": ECHO})

    def fill(self, folder, names):
        for name in names.split():
            self.write({f"{folder}/{name}": "7\n"})

    def verdicts(self, *options, source="echo.c"):
        run = self.gavel("test", source, *options)
        self.assertTrue(run.report["problems"], run)
        return [(test["name"], test["verdict"]) for test in run.solution["tests"]]

    def assert_passes(self, names, *options, source="echo.c"):
        self.assertEqual(self.verdicts(*options, source=source), [(name, "AC") for name in names])

    def refusal(self, *options):
        run = self.gavel("test", "echo.c", *options, status=2)
        self.assertEqual(run.report["problems"], [])
        return json.dumps(run.report["diagnostics"], ensure_ascii=False)


class Names(FolderCase):
    def test_each_convention_pairs_and_names_its_tests(self):
        for number, (files, name) in enumerate([
                ("1.in 1.sol", "1"), ("01 01.a", "01"), ("Big.IN big.Out", "Big"), ("1.in.txt 1.out.txt", "1"),
                ("input/input00.txt output/output00.txt", "00"), ("in1 out1", "1"), ("3_in.txt 3_out.txt", "3"),
                ("in/out_of_range.txt out/out_of_range.txt", "out_of_range"), ("g/in/x.in g/out/x.out", "g/x"),
                ("I.1 O.1", "1"), ("sum.in.2a sum.out.2a", "sum.2a"), ("easy/input.txt easy/output.txt", "easy"),
                ("1.txt 1.ans", "1"), ("input1.in output1.out", "input1"), ("a.in a.out", "a")]):
            with self.subTest(files):
                self.fill(f"t{number}", files)
                self.assert_passes([name], "--tests", f"t{number}")

    def test_samples_come_first_and_numbers_count_up(self):
        self.fill("t", "a.in.10 a.out.10 a.in.2 a.out.2 a.dummy.in.1 a.dummy.out.1 Example.in Example.out")
        self.assert_passes(["Example", "a.dummy.1", "a.2", "a.10"], "--tests", "t/")

    def test_names_that_differ_only_in_case_are_two_tests(self):
        self.fill("t", "B.in B.ans b.in")
        self.assertEqual(self.verdicts("--tests", "t"), [("B", "AC"), ("b", "UNCHECKED")])

    def test_programs_and_notes_are_not_tests(self):
        self.fill("내 풀이", "a.in a.ans statement.md notes.txt output.txt Makefile input1.py 1000.c ._2.in 3.in~")
        for program in ("a.out", "echo", "echo.out", "1000"):
            self.write({f"내 풀이/{program}": PROGRAM})
        self.fill("내 풀이/other", "9.in 9.ans")
        self.write({"내 풀이/echo.c": ECHO})
        self.assert_passes(["a"], source="내 풀이/echo.c")

    def test_a_doubtful_pairing_is_refused_with_the_names_understood(self):
        for number, (files, named) in enumerate([("1.in 1.ans 2.ans", ["2.ans"]), ("notes.txt", []),
                                                 ("1.in input1.txt 1.ans", ["1.in", "input1.txt"])]):
            self.fill(f"t{number}", files)
            text = self.refusal("--tests", f"t{number}")
            for word in named + ["names understood"]:
                self.assertIn(word, text)

    def test_two_answers_must_agree_after_decoding(self):
        self.fill("tests", "1.in 1.ans")
        self.write({"tests/1.out": "7\r\n".encode("utf-16")})
        self.assert_passes(["1"])
        self.write({"tests/1.out": "8\n"})
        self.assertIn("1.ans and 1.out", self.refusal())

    def test_a_dangling_link_is_named(self):
        self.fill("tests", "1.in")
        (self.folder / "tests/1.ans").symlink_to("gone")
        self.assertIn("tests/1.ans", self.refusal())


class Places(FolderCase):
    def test_the_folder_used_is_named_when_several_hold_tests(self):
        self.fill(".", "Test/1.in Test/1.ans samples/2.in samples/2.ans")
        self.assert_passes(["1"])
        self.assertIn("using the tests in 'Test', not those in 'samples'", self.gavel("test", "echo.c").stderr)

    def test_no_tests_is_an_error(self):
        self.assertIn("no tests", self.refusal())

    def test_settings_beside_the_tests_apply_with_and_without_the_option(self):
        self.write({"tests/1.in": "yes\n"})
        self.write({"tests/1.ans": "YES\n"})
        self.write({"problem.yaml": "checker: nocase\n"})
        self.assert_passes(["1"])
        self.assert_passes(["1"], "--tests", "tests")
        self.write({"tests/problem.yaml": "checker: tokens\n"})
        self.assertEqual(self.verdicts(), [("1", "WA")])

    def test_an_inner_comparator_replaces_an_outer_checker_program(self):
        self.write({"tests/1.in": "1\n", "tests/1.ans": "2\n", "lax.py": "", "problem.yaml": "checker: lax.py\n"})
        self.assert_passes(["1"])
        self.write({"tests/problem.yaml": "checker: tokens\n"})
        self.assertEqual(self.verdicts(), [("1", "WA")])

    def test_saved_tests_are_found_after_the_folder_has_moved(self):
        saved = {"timeLimit": 1500, "memoryLimit": 64, "srcPath": "C:\\old\\echo.c",
                 "tests": [{"id": 5, "input": "1\r\n", "output": "1"}, {"id": 6, "input": "2\n", "output": "3\n"}]}
        path = f".cph/.echo.c_{'0' * 32}.prob"
        self.write({path: json.dumps(saved)})
        self.write({f".cph/.echo.c_old.c_{'f' * 32}.prob": "not for this source"})
        for options in ((), ("--tests", path)):
            self.assertEqual(self.verdicts(*options), [("1", "AC"), ("2", "WA")])
        limits = self.gavel("test", "echo.c").report["problems"][0]["limits"]
        self.assertEqual((limits["time_ms"], limits["memory_mib"]), (1500, 64))


class Archives(FolderCase):
    def pack(self, names, links=()):
        with zipfile.ZipFile(self.folder / "t.zip", "w") as archive, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for name, target in links:
                entry = zipfile.ZipInfo(name)
                entry.external_attr = (stat.S_IFLNK | 0o777) << 16
                archive.writestr(entry, target)
            for name in names.split():
                archive.writestr(name, "seven\n")

    def patch(self, old, new):
        self.write({"t.zip": (self.folder / "t.zip").read_bytes().replace(old, new)})

    def patch_directory(self, offset, new):
        data = bytearray((self.folder / "t.zip").read_bytes())
        start = 0
        while (start := data.find(b"PK\1\2", start + 1)) > 0:
            data[start + offset:start + offset + len(new)] = new
        self.write({"t.zip": bytes(data)})

    def assert_archive_is_refused(self, reason):
        text = self.refusal("--tests", "t.zip")
        self.assertIn(reason, text)
        self.assertIn('"t.zip', text)

    def test_a_windows_archive_with_a_top_folder_and_names_in_a_code_page(self):
        for name, encoding in {"예제": "CP949", "样例": "GBK", "тест": "CP866"}.items():
            self.pack("top\\XXXX\\1.in top\\XXXX\\1.out top/é/1.in top/é/1.out __MACOSX/top/._1.in .DS_Store")
            self.patch(b"XXXX", name.encode(encoding))
            self.assert_passes(["é/1", f"{name}/1"], "--tests", "t.zip", "--zip-encoding", encoding)
        self.assert_passes(["é/1", name.encode(encoding).decode("cp437") + "/1"], "--tests", "t.zip")
        self.assertIn("iconv --list", self.refusal("--tests", "t.zip", "--zip-encoding", "runic"))

    def test_links_that_stay_inside_are_kept(self):
        self.pack("a/1.in", [("a/1.ans", "1.in"), ("b", "a")])
        self.assert_passes(["a/1", "b/1"], "--tests", "t.zip")

    def test_bad_entries_are_refused(self):
        for names, links, reason in [
                ("../1.in", [], "leads out"), ("..\\1.in", [], "leads out"), ("1.in 1.in", [], "twice"),
                ("1.in", [("1.ans", "../x")], "leads out"), ("1.in", [("a", "."), ("b", "a/..")], "leads out"),
                ("a/1.in", [("a", ".")], "also a file or link"), ("d/" * 40 + "1.in", [], "nested folders"),
                ("1.in 2.ans", [], "t.zip/2.ans")]:
            with self.subTest(names=names, links=links):
                self.pack(names, links)
                self.assert_archive_is_refused(reason)

    def test_damage_encryption_and_size_are_refused(self):
        for spoil, reason in [(lambda: self.patch(b"seven", b"eight"), "damaged"),
                              (lambda: self.patch(b"PK\5\6", b"nope"), "damaged"),
                              (lambda: self.patch_directory(8, b"\1"), "encrypted"),
                              (lambda: self.patch_directory(24, struct.pack("<I", 2)), "damaged"),
                              (lambda: self.patch_directory(24, struct.pack("<I", 3 << 30)), "past the limit")]:
            self.pack("1.in 1.ans")
            spoil()
            self.assert_archive_is_refused(reason)

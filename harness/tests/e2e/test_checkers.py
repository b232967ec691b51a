"""Comparators and checker programs, from the command line."""

from support import SUM_TESTS, GavelTest

TESTLIB = """import sys
given, output, answer = (open(name).read().split() for name in sys.argv[1:4])
assert (given, answer) == (["1", "2"], ["3"])
if not output[0].isdigit():
    sys.exit(2)
if int(output[0]) % 3:
    sys.exit("not a multiple of three")
"""
ICPC = """import sys
assert [open(name).read() for name in sys.argv[1:3]] == ["1 2\\n", "3\\n"]
if int(input()) % 3 == 0:
    sys.exit(42)
with open(sys.argv[3] + "judgemessage.txt", "w") as message:
    message.write("not a multiple of three")
sys.exit(43)
"""


class Comparators(GavelTest):
    def test_each_accepts_and_rejects(self):
        for name, answer, good, bad in (
            ("tokens", "a b\n", "a\n\tb", "a B\n"),
            ("lines", "a b\nc\n", "a  b\nc\n\n", "a\nb c\n"),
            ("exact", "a b\n", "a b\r\n", "a b"),
            ("nocase", "Yes\n", "YES", "yep\n"),
            ("unordered", "a\na\nb\n", "b\na\na\n", "a\nb\nb\n"),
            ("float:1e-6", "1000 x\n", "1000.0001 x", "nan x\n"),
        ):
            with self.subTest(name):
                self.write({"answer": answer, "good": good, "bad": bad})
                self.gavel("compare", "good", "answer", "--checker", name, status=0)
                self.gavel("compare", "bad", "answer", "--checker", name, status=1)

    def test_a_mistyped_comparator_is_refused(self):
        self.write({"a": "1\n"})
        self.assert_refused(["compare", "a", "a", "--checker", "float:6"], "6")
        self.assert_refused(["compare", "a", "a", "--checker", "tokns"], "tokens")


class CheckerPrograms(GavelTest):
    def setUp(self):
        super().setUp()
        self.write({**SUM_TESTS, "nine.py": "print(9)", "four.py": "print(4)", "word.py": "print('x')"})

    def judge(self, checker, *arguments, status, name="check.py"):
        self.write({name: checker})
        return self.gavel("test", *arguments, "--tests", "tests", "--checker", name, status=status)

    def test_testlib(self):
        run = self.judge(TESTLIB, "nine.py", "four.py", "word.py", status=1)
        self.assertEqual(run.verdicts, {"nine.py": "AC", "four.py": "WA", "word.py": "PE"})
        self.assertIn("not a multiple of three", run.stdout)

    def test_icpc(self):
        run = self.judge(ICPC, "nine.py", "four.py", "--protocol", "icpc", status=1)
        self.assertEqual(run.verdicts, {"nine.py": "AC", "four.py": "WA"})
        self.assertIn("not a multiple of three", run.stdout)

    def test_a_checker_needs_no_answer(self):
        (self.folder / "tests/1.ans").unlink()
        self.assertEqual(self.judge("", "nine.py", status=0).solution["verdict"], "AC")

    def test_a_failing_checker_is_the_judges_error(self):
        for checker, protocol in (("exit(3)", "testlib"), ("1 / 0", "testlib"), ("import os; os.abort()", "testlib"),
                                  ("exit(42)", "testlib"), ("exit(0)", "icpc"), ("exit(1)", "icpc")):
            with self.subTest(checker=checker, protocol=protocol):
                run = self.judge(checker, "nine.py", "--protocol", protocol, status=2)
                self.assertEqual(run.solution["verdict"], "JE")
                self.assertIn("checker", run.diagnostics("error")[0]["message"])

    def test_a_checker_that_does_not_compile_is_named(self):
        run = self.judge("not C", "nine.py", name="check.c", status=2)
        self.assertEqual(run.diagnostics("error")[0]["file"], "check.c")

    def test_a_lenient_checker_does_not_excuse_a_crash(self):
        self.write({"crash.py": "print(9); exit(1)"})
        self.assertEqual(self.judge("", "crash.py", status=1).solution["verdict"], "RE")

    def test_compare_runs_a_checker_with_the_input(self):
        self.write({"check.py": TESTLIB, "nine": "9\n", "four": "4\n"})
        for output, status in (("nine", 0), ("four", 1)):
            self.gavel("compare", output, "tests/1.ans", "--checker", "check.py", "--input", "tests/1.in",
                       status=status)


class Mishaps(GavelTest):
    def check_with(self, name, source, status):
        self.write({"out": "3\n", "ans": "3\n"})
        self.write_file(name, source).chmod(0o755)
        return self.gavel("compare", "out", "ans", "--checker", name, status=status)

    def test_a_script_saved_on_windows_runs(self):
        for mark in ("", "\ufeff"):
            self.check_with("check.sh", mark + '#!/bin/sh\r\ncmp "$2" "$3"\r\n', status=0)

    def test_a_stack_trace_does_not_hide_the_error(self):
        self.assertIn("Error: no luck", self.check_with("check.js", 'throw new Error("no luck");', status=2).stderr)

"""No run loses results: its own, or those of an earlier one."""

import csv
import signal
from xml.etree import ElementTree

from support import PRINT_SUM, SUM_C, SUM_TESTS, GavelTest, c_program, processes_below

REPORTS = ["--csv", "r.csv", "--junit", "r.xml", "--html", "r.html"]


class ReportFiles(GavelTest):
    def setUp(self):
        super().setUp()
        self.write({**SUM_TESTS, "a.c": SUM_C})

    def test_a_run_that_judges_nothing_leaves_them(self):
        self.write({"check.c": "?", "broken.py": "raise SystemExit(3)"})
        self.gavel("test", "a.c", *REPORTS, status=0)
        before = [(self.folder / name).read_bytes() for name in REPORTS[1::2]]
        for words in (["test", "b.c"], ["test", "a.c", "--checker", "check.c"], ["judge", "nowhere"],
                      ["test", "a.c", "--checker", "broken.py"], ["bench", "a.c", "--baseline", "none"]):
            self.assertFalse(self.gavel(*words, *REPORTS, status=2).report["ok"])
        self.gavel("stress", "a.c", "--gen", "broken.py", *REPORTS[2:], status=2)
        self.assertEqual([(self.folder / name).read_bytes() for name in REPORTS[1::2]], before)

    def test_ctrl_c_keeps_what_was_finished_and_passes_nothing_else(self):
        self.write({"tests/2.in": "5 5\n", "tests/2.ans": "10\n", "b.c": "?", "d.c": SUM_C + "\n",
                    "c.c": c_program('if (a == 5) prctl(PR_SET_NAME, "napping"), sleep(99);' + PRINT_SUM,
                                     "#include <sys/prctl.h>")})
        for command in ("test", "bench"):
            gavel = self.start(command, "a.c", "b.c", "c.c", "d.c", "-j", 1, "--time-limit", 99, *REPORTS)
            self.wait_until(lambda: "napping" in processes_below(gavel.pid), "the third solution runs")
            gavel.send_signal(signal.SIGINT)
            run = self.finish(gavel, 130)
            self.assertEqual(list(run.verdicts.values()), ["AC", "CE", "SKIPPED", "SKIPPED"])
            with open(self.folder / "r.csv", encoding="utf-8-sig") as file:
                self.assertEqual([row["passed"] for row in csv.DictReader(file)], ["2", "0", "1", "0"])
            suite = ElementTree.parse(self.folder / "r.xml").find("testsuite")
            self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors", "skipped")], list("4102"))

    def test_a_path_that_cannot_be_used_is_refused_before_anything_runs(self):
        for words in (["--csv", "tests"], ["--html", "a.c/r.html"], ["--csv", "new/"], ["--junit", "/proc/r.xml"],
                      ["--csv", "x" * 300], ["--csv", "r", "--html", "./r"], ["--csv", "-", "--junit", "-"]):
            self.assertEqual(self.assert_refused(["test", "a.c", *words]).report["problems"], [])
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["a.c", "tests"])

    def test_a_replaced_report_stays_private(self):
        self.write_file("r.csv", "").chmod(0o600)
        self.gavel("test", "a.c", "--csv", "r.csv", status=0)
        self.assertEqual((self.folder / "r.csv").stat().st_mode & 0o777, 0o600)

    def test_a_report_may_go_to_a_pipe_by_its_path(self):
        self.write({"piped/sum.py": "print(3)", "piped/1.in": "", "piped/1.ans": "3"})
        run = self.gavel("test", "piped/sum.py", "--json", "/dev/stderr", report=False)
        self.assertIn('"verdict":"AC"', run.stderr)

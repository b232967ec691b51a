"""Watching, listening, the JUnit report, and what judge says of the tests' strength."""

import http.client
import json
import re
import signal
from xml.etree import ElementTree

from support import SUM_C, SUM_TESTS, GavelTest, c_program, processes_below


class Watch(GavelTest):
    def await_verdicts(self, process, verdicts):
        def current():
            if process.report_path.exists():
                problems = json.loads(process.report_path.read_text())["problems"]
                return [test["verdict"] for problem in problems for test in problem["solutions"][0]["tests"]]

        self.wait_until(lambda: current() == verdicts, verdicts)

    def test_a_change_to_a_header_or_the_tests_is_seen_and_a_stale_run_is_cancelled(self):
        self.write({**SUM_TESTS, "lib/extra.h": "#define EXTRA 1\n",
                    "a.c": c_program(r'printf("%ld\n", a + b + EXTRA);', '#include "lib/extra.h"')})
        process = self.start("test", "a.c", "--watch", "--time-limit", "1000")
        self.await_verdicts(process, ["WA"])
        self.write({"lib/extra.h": "#define EXTRA (long)sleep(1000)\n"})
        self.wait_until(lambda: "program" in processes_below(process.pid), "the solution sleeps")
        self.write_file("lib/.saving", "#define EXTRA 0\n").replace(self.folder / "lib/extra.h")
        self.await_verdicts(process, ["AC"])
        self.write({"tests/2.ans": "0\n", "tests/2.in": "2 2\n"})
        self.await_verdicts(process, ["AC", "WA"])
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(60), 130)


class Listen(GavelTest):
    PROBLEM = {"name": "B. 두 수/../x", "timeLimit": 500, "memoryLimit": 64, "batch": {"id": "contest", "size": 2},
               "tests": [{"input": "1 2\n", "output": "3\n"}]}

    def setUp(self):
        super().setUp()
        self.write({"start.c": SUM_C})
        self.process = self.start("listen", "--port", 0, "--once", "--dir", "inbox", "--template", "start.c")
        self.port = int(re.search(r"port (\d+)", self.process.stderr.readline())[1])

    def post(self, body, **headers):
        link = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        self.addCleanup(link.close)
        link.request("POST", "/", body, {"Content-Type": "application/json", **headers})
        return link.getresponse().status

    def test_a_contest_becomes_folders_that_never_replace_each_other(self):
        self.assertEqual([self.post(json.dumps(self.PROBLEM)) for _ in range(2)], [200, 200])
        self.finish(self.process, 0)
        self.assertEqual(sorted(path.name for path in (self.folder / "inbox").iterdir()), ["b-두-수-x", "b-두-수-x-2"])
        run = self.gavel("test", "inbox/b-두-수-x/sol.c", status=0)
        self.assertEqual(run.report["problems"][0]["limits"], {"time_ms": 500, "memory_mib": 64})

    def test_pages_huge_bodies_and_nonsense_are_refused(self):
        body = json.dumps(self.PROBLEM)
        self.assertEqual(self.post(body, Origin="https://example.org"), 403)
        self.assertEqual(self.post(body, Origin="null"), 403)
        self.assertEqual(self.post(body, Host="example.org"), 403)
        self.assertEqual(self.post(body + " " * (17 << 20)), 413)
        self.assertEqual(self.post("[" * 100000), 400)
        self.assertEqual(list((self.folder / "inbox").iterdir()), [])
        self.assert_refused(["listen", "--port", self.port], str(self.port))


class Setter(GavelTest):
    def setUp(self):
        super().setUp()
        self.write({"testdata/sum/problem.yaml": "input: a:1..100 b:1..9\n", "solutions/sum/accepted/a.c": SUM_C,
                    "testdata/sum/t/1.in": "1 1\n", "testdata/sum/t/2.in": "7 9\n", "testdata/sum/t/3.in": "1 1\r\n",
                    "solutions/sum/wrong_answer/rare.c": c_program(r'printf("%ld\n", a + b % 9);')})

    def test_weak_spots_are_named(self):
        run = self.gavel("judge", status=0)
        self.assertEqual([each["message"] for each in run.diagnostics("warning")],
                         ["only one test catches this: t/2", "duplicate tests have the same input: t/3 = t/1",
                          "no test reaches some bounds of the spec: a is at most 7, but may be 100"])
        self.assertEqual([test["verdict"] for test in run.solutions[1]["tests"]], ["AC", "WA", "AC"])
        self.assertEqual(run.solutions[1]["caught_by"], ["t/2"])

    def test_junit_is_valid_whatever_a_solution_prints(self):
        self.write({"solutions/sum/accepted/z<&>.py": "import sys\nsys.stdout.buffer.write(bytes(range(256)) + "
                                                      "'\\uffff'.encode())\n"})
        self.gavel("judge", "--junit", "out.xml", status=1)
        cases = ElementTree.parse(self.folder / "out.xml").iter("testcase")
        self.assertEqual([(case.get("name").rpartition("/")[2], len(case)) for case in cases],
                         [("a.c", 0), ("z<&>.py", 1), ("rare.c", 0)])

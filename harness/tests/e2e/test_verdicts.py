"""Every verdict is told apart, and the figures beside it are true."""

from support import PRINT_SUM, SUM_C, SUM_PY, SUM_TESTS, GavelTest, c_program

TOUCH_100_MIB = "volatile char* p = malloc(100 << 20); for (int i = 0; i < 100 << 20; i += 4096) p[i] = 1;"
ALL_LANGUAGES = {
    "a.c": SUM_C,
    "a.cpp": '#include <cstdio>\nint main() { long a, b; scanf("%ld %ld", &a, &b); printf("%ld", a + b); }\n',
    "a.py": SUM_PY,
    "a.js": 'const [a, b] = require("fs").readFileSync(0, "utf8").split(" ").map(Number);\nconsole.log(a + b);\n',
}


class Verdicts(GavelTest):
    def judge(self, source, verdict, *options, name="a.c"):
        self.write({**SUM_TESTS, name: source})
        run = self.gavel("test", name, "--tests", "tests", *options, status=0 if verdict == "AC" else 1)
        self.assertEqual(run.solution["verdict"], verdict, run)
        return run.solution

    def test_right_and_broken_programs_in_each_language(self):
        broken = {"broken" + name[1:]: "this is ( no program\n" for name in ALL_LANGUAGES}
        self.write({**SUM_TESTS, **ALL_LANGUAGES, **broken})
        run = self.gavel("test", *ALL_LANGUAGES, *broken, "--tests", "tests", status=1)
        self.assertEqual(run.verdicts, {**dict.fromkeys(ALL_LANGUAGES, "AC"), **dict.fromkeys(broken, "CE")})
        for solution in run.solutions:
            if solution["verdict"] == "CE":
                self.assertIn(solution["path"], solution["message"])

    def test_a_wrong_answer_names_both_tokens(self):
        self.assertRegex(self.judge("print(77)", "WA", name="a.py")["message"], "line 1.*3.*77")

    def test_white_space_matters_only_under_exact(self):
        self.judge("print(' 3')", "AC", name="a.py")
        self.judge("print(' 3')", "PE", "--checker", "exact", name="a.py")

    def test_a_right_answer_does_not_excuse_a_bad_end(self):
        self.assertIn("status 3", self.judge(SUM_PY + "exit(3)", "RE", name="a.py")["message"])
        self.assertIn("SIGABRT", self.judge(c_program(PRINT_SUM + "fflush(stdout); abort();"), "RE")["message"])

    def test_a_busy_loop_runs_out_of_cpu_time(self):
        solution = self.judge(c_program("for (volatile int i = 0;; i = 1) {}"), "TLE", "--time-limit", "200ms")
        self.assertGreater(solution["tests"][0]["cpu_ms"], 200)

    def test_a_sleeper_runs_out_of_wall_time(self):
        (test,) = self.judge(c_program("sleep(600);"), "TLE", "--time-limit", "200ms")["tests"]
        self.assertGreaterEqual(test["wall_ms"], 1400)
        self.assertLess(test["cpu_ms"], 200)

    def test_the_cpu_time_of_other_threads_counts(self):
        spin = "#include <pthread.h>\n#include <time.h>\nvoid* spin(void* p) { while (clock() < 200000) {} return p; }"
        source = c_program("pthread_t t; pthread_create(&t, 0, spin, 0); pthread_join(t, 0);" + PRINT_SUM, spin)
        self.assertGreaterEqual(self.judge(source, "AC", "--time-limit", "20")["tests"][0]["cpu_ms"], 195)

    def test_peak_memory_is_measured_and_limited(self):
        source = c_program(TOUCH_100_MIB + "free((void*)p);" + PRINT_SUM)
        peak = self.judge(source, "AC", "--time-limit", "20")["tests"][0]["memory_kib"]
        self.assertAlmostEqual(peak / 1024, 102, delta=6)
        self.judge(source, "MLE", "--time-limit", "20", "--memory-limit", "64")

    def test_memory_that_is_never_touched_is_free(self):
        source = c_program("big[a] = 1;" + PRINT_SUM, "volatile char big[500 << 20];")
        self.judge(source, "AC", "--memory-limit", "64")

    def test_endless_output(self):
        self.judge(c_program('for (;;) puts("33333333");'), "OLE", "--output-limit", "1")

    def test_a_test_without_an_answer_is_not_passed_off_as_accepted(self):
        self.write({"a.c": SUM_C, "tests/2.in": "5 5\n"})
        self.gavel("test", "a.c", "--tests", "tests", status=2)
        self.write(SUM_TESTS)
        run = self.gavel("test", "a.c", "--tests", "tests", status=0)
        self.assertEqual((run.solution["verdict"], run.test_verdicts), ("UNCHECKED", ["AC", "UNCHECKED"]))
        self.assertTrue(run.diagnostics("warning"))

    def test_the_first_failure_in_test_order_decides_even_if_it_ends_last(self):
        self.write({"a.py": "import time\nn = int(input())\nif n == 10: exit(1)\ntime.sleep(n / 10)\nprint(1)\n"})
        for number in (1, 2, 10):
            self.write({f"tests/{number}.in": f"{number}\n", f"tests/{number}.ans": f"{number}\n"})
        for jobs in (1, 3):
            for option, last in (("--run-all", "RE"), ("--stop-early", "SKIPPED")):
                with self.subTest(jobs=jobs, option=option):
                    run = self.gavel("test", "a.py", "--tests", "tests", "-j", jobs, option, status=1)
                    self.assertEqual(run.test_verdicts, ["AC", "WA", last])
                    self.assertEqual((run.solution["verdict"], run.solution["first_failure"]), ("WA", "2"))

    def test_line_ends_reach_the_solution_as_asked(self):
        self.write({"a.py": "import sys\nprint(sys.stdin.buffer.read().hex())\n",
                    "tests/1.in": b"\xef\xbb\xbfa\r\nb\n"})
        for mode, seen in (("lf", b"a\nb\n"), ("crlf", b"a\r\nb\r\n"), ("raw", b"\xef\xbb\xbfa\r\nb\n")):
            with self.subTest(mode):
                self.write({"tests/1.ans": seen.hex()})
                self.gavel("test", "a.py", "--tests", "tests", "--line-ends", mode, status=0)

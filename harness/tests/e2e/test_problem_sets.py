"""`judge` and `gen` on a problem set."""

from support import SUM_C, SUM_PY, GavelTest, c_program

SETTINGS = "testdata/sum/problem.yaml"
RANDOM = '  - {name: random, generator: pair.py, args: "{seed} 7", count: 3}\n'
SUM_SET = {
    SETTINGS: "limits: {time: 3, memory: 128}\ngenerate:\n" + RANDOM,
    "testdata/sum/samples/1.in": "1 2\n",
    "testdata/sum/samples/1.ans": "3\n",
    "generators/sum/pair.py": "import sys\nprint(*sys.argv[1:])\n",
    "solutions/sum/accepted/sum.c": SUM_C,
}
ALWAYS_THREE = c_program('puts("3");')


class ProblemSets(GavelTest):
    def setUp(self):
        super().setUp()
        self.write(SUM_SET)

    def generate(self, name):
        self.gavel("gen", "testdata/sum", "--out", name, status=0)
        out = self.folder / name
        return {str(path.relative_to(out)): path.read_text() for path in out.rglob("*") if path.is_file()}

    def test_samples_come_first_and_the_limits_are_the_problems(self):
        self.write({"testdata/sum/regressions/x.in": "4 4\n"})
        run = self.gavel("judge", status=0)
        self.assertEqual([test["name"] for test in run.solution["tests"]],
                         ["samples/1", "random/1", "random/2", "random/3", "regressions/x"])
        self.assertEqual(run.test_verdicts, ["AC"] * 5)
        self.assertEqual(run.report["problems"][0]["limits"], {"time_ms": 3000, "memory_mib": 128})

    def test_an_option_outranks_the_problems_limit(self):
        run = self.gavel("judge", "testdata/sum", "--time-limit", "1.5s", status=0)
        self.assertEqual(run.report["problems"][0]["limits"], {"time_ms": 1500, "memory_mib": 128})

    def test_promised_failures_are_a_success(self):
        self.write({"solutions/sum/wrong_answer/three.c": ALWAYS_THREE, "solutions/sum/rejected/zero.py": "print(0)",
                    "solutions/sum/run_time_error/crash.py": "1 / 0"})
        run = self.gavel("judge", status=0)
        self.assertEqual(run.verdicts, {"sum.c": "AC", "three.c": "WA", "zero.py": "WA", "crash.py": "RE"})

    def test_each_broken_promise_is_reported(self):
        broken = {"solutions/sum/accepted/three.c": ALWAYS_THREE, "solutions/sum/wrong_answer/right.py": SUM_PY,
                  "solutions/sum/time_limit_exceeded/three.c": ALWAYS_THREE, "solutions/sum/rejected/bad.c": "not C"}
        self.write(broken)
        run = self.gavel("judge", status=1)
        self.assertEqual({each["path"] for each in run.solutions if not each["as_expected"]}, set(broken))

    def test_judge_stops_early_and_test_goes_on(self):
        self.write({"solutions/sum/wrong_answer/three.c": ALWAYS_THREE})
        stopped = self.gavel("judge", "--stop-early", status=0).solutions[-1]
        self.assertEqual([test["verdict"] for test in stopped["tests"]], ["AC", "WA", "SKIPPED", "SKIPPED"])
        # By default it looks for a second test that catches the solution, and shows that run.
        probed = self.gavel("judge", status=0).solutions[-1]
        self.assertEqual([test["verdict"] for test in probed["tests"]], ["AC", "WA", "WA", "SKIPPED"])
        self.assertEqual(probed["caught_by"], [test["name"] for test in probed["tests"][1:3]])
        run = self.gavel("test", stopped["path"], "--problem", "testdata/sum", status=1)
        self.assertEqual(run.test_verdicts, ["AC", "WA", "WA", "WA"])

    def test_gen_writes_distinct_inputs_and_the_references_answers(self):
        files = self.generate("out")
        inputs = {name: text for name, text in files.items() if name.endswith(".in")}
        self.assertEqual(len(set(inputs.values())), 4)
        for name, text in inputs.items():
            self.assertLess(int(text.split()[0]), 2**31)
            self.assertEqual(int(files[name[:-2] + "ans"]), sum(map(int, text.split())))

    def test_adding_tests_changes_no_other(self):
        before = self.generate("before")
        self.write({SETTINGS: "generate:\n" + RANDOM.replace("random", "early") + RANDOM.replace("3", "4")})
        self.assertLess(before.items(), self.generate("after").items())

    def test_an_edited_generator_is_run_again(self):
        self.generate("before")
        self.write({"generators/sum/pair.py": "print(20, 22)\n"})
        self.assertEqual(self.generate("after")["random/1.ans"], "42\n")

    def test_the_problems_checker_and_protocol_are_used(self):
        self.write({SETTINGS: "checker: any.py\nprotocol: icpc\n", "checkers/any.py": "exit(42)",
                    "solutions/sum/accepted/zero.py": "print(0)"})
        self.assertEqual(self.gavel("judge", status=0).verdicts, {"sum.c": "AC", "zero.py": "AC"})

    def test_a_set_means_all_its_problems(self):
        self.write({name.replace("/sum/", "/twin/"): content for name, content in SUM_SET.items()})
        for arguments, names in (([], ["sum", "twin"]), (["testdata/twin"], ["twin"])):
            problems = self.gavel("judge", *arguments, status=0).report["problems"]
            self.assertEqual([problem["name"] for problem in problems], names)

    def test_a_folder_of_the_problem_is_judged_with_its_checker(self):
        self.write({"testdata/sum/problem.yaml": "checker: any.py", "checkers/any.py": "", "three.c": ALWAYS_THREE,
                    "testdata/sum/regressions/1.in": "5 5\n", "testdata/sum/regressions/1.ans": "10\n"})
        self.gavel("test", "three.c", "--tests", "testdata/sum/regressions", status=0)

    def test_a_wrong_solution_that_loses_no_points_is_pointed_out(self):
        self.write({"testdata/free/problem.yaml": "groups: [{name: easy, points: 9}]",
                    "testdata/free/easy/1.in": "1 2\n", "testdata/free/regressions/1.in": "5 5\n",
                    "solutions/free/accepted/sum.c": SUM_C, "solutions/free/wrong_answer/three.c": ALWAYS_THREE})
        self.assertIn("gets all 9 points", self.gavel("judge", "testdata/free", status=0).stderr)

    def test_a_test_may_be_named_like_a_note(self):
        self.write({"t/license.in": "1 2\n", "t/license.ans": "3\n", "t/Makefile.in": "all:", "sum.c": SUM_C})
        self.assertEqual(self.gavel("test", "sum.c", "--tests", "t", status=0).test_verdicts, ["AC"])

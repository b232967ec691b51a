"""Comparing with baselines. Counted instructions and memory decide these cases, so no result depends on a clock."""

import subprocess

from support import GavelTest, c_program


def working(steps, answer="a + b", prelude=""):
    return c_program(f'for (volatile long i = 0; i < {steps}; i++) {{}}\nprintf("%ld\\n", {answer});', prelude)


class Bench(GavelTest):
    def setUp(self):
        super().setUp()
        self.write({"tests/1.in": "1 2\n", "tests/1.ans": "3\n", "a.c": working(1000000)})

    def counted(self, *arguments, status):
        run = self.gavel("bench", *arguments, "--metric", "instructions", "--threshold", 1, status=status)
        (comparison,) = run.report["bench"]["comparisons"]
        return comparison

    def test_two_percent_more_instructions_fail_and_as_many_pass(self):
        self.write({"more.c": working(1020000), "twin.c": "// twin\n" + working(1000000)})
        for tier in self.working_tiers():
            slower = self.counted("a.c", "more.c", "--isolation", tier, status=1)
            self.assertEqual(slower["result"], "slower")
            self.assertAlmostEqual(slower["ratio"], 1.02, delta=0.002)
        self.assertEqual(self.counted("a.c", "twin.c", status=0)["result"], "same")
        self.assertEqual(self.counted("more.c", "a.c", status=0)["result"], "faster")

    def test_a_wrong_candidate_fails_and_is_not_timed(self):
        self.write({"wrong.c": working(1, "a - b")})
        run = self.gavel("bench", "a.c", "wrong.c", status=1)
        self.assertEqual((run.verdicts["wrong.c"], run.report["bench"]["comparisons"]), ("WA", []))

    def test_more_memory_is_a_regression(self):
        hoard = "static volatile char block[9 << 20];\nfor (long j = 0; j < 9 << 20; j += 4096) block[j] = 1;\n"
        self.write({"hungry.c": working(1000000).replace("for (", hoard + "for (")})
        run = self.gavel("bench", "a.c", "hungry.c", "--threshold", 100000, "--seconds", "200ms", status=1)
        self.assertTrue(run.report["bench"]["comparisons"][0]["memory_regressed"])

    def test_a_saved_baseline_keeps_its_header_and_flags(self):
        self.write({"a.c": working("SCALE * STEPS", prelude='#include "steps.h"'), "steps.h": "#define STEPS 500000\n"})
        self.gavel("bench", "a.c", "--flags=-DSCALE=1", "--save", "before", status=0)
        self.write({"steps.h": "#define STEPS 1000000\n"})
        self.assertAlmostEqual(self.counted("a.c", "--flags=-DSCALE=2", "--baseline", "before", status=1)["ratio"], 4,
                               delta=0.1)
        self.assert_refused(["bench", "a.c", "--baseline", "befor"], "before")

    def test_a_git_baseline_leaves_the_work_tree_and_the_index_alone(self):
        def git(*words):
            return subprocess.run(["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *words],
                                  cwd=self.folder, env=self.env, check=True, capture_output=True).stdout

        self.env = {name: value for name, value in self.env.items() if not name.startswith("GIT_")}
        self.write({"src/a.c": working("STEPS", prelude='#include "../lib/steps.h"'),
                    "lib/steps.h": "#define STEPS 500000\n"})
        git("init")
        git("add", ".")
        git("commit", "-m", "First")
        self.write({"lib/steps.h": "#define STEPS 1000000\n"})
        before = git("status", "--porcelain")
        comparison = self.counted("src/a.c", "--tests", "tests", "--baseline", "git:HEAD", status=1)
        self.assertAlmostEqual(comparison["ratio"], 2, delta=0.05)
        self.assertEqual(git("status", "--porcelain"), before)
        self.assert_refused(["bench", "src/a.c", "--tests", "tests", "--baseline", "git:nowhere"], "nowhere")

    def test_a_set_covers_every_accepted_solution(self):
        self.write({"testdata/sum/problem.yaml": "input: a:1..9 b:1..9\ngenerate: [{name: r}]\n",
                    "solutions/sum/accepted/a.c": working(1), "solutions/sum/accepted/b.c": working(2),
                    "solutions/sum/wrong_answer/c.c": working(1, "0L")})
        self.gavel("bench", "--save", "first", status=0)
        run = self.gavel("bench", "--baseline", "first", "--seconds", "1ms", status=0)
        comparisons = run.report["bench"]["comparisons"]
        self.assertEqual([(each["candidate"][-3:], each["result"]) for each in comparisons],
                         [("a.c", "same"), ("b.c", "same")])

    def test_too_few_pairs_are_named_as_the_reason_for_no_decision(self):
        run = self.gavel("bench", "a.c", self.write_file("b.c", working(9000000)), "--seconds", "1ms", status=0)
        self.assertIn("too few pairs", run.diagnostics("warning")[0]["message"])

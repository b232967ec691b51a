"""The groups of a problem set's problem."""

from support import SUM_PY, GavelTest

BELOW_10 = "a, b = map(int, input().split())\nprint(a + b if a < 10 else 0)\n"
HALF_FOR_ZERO = """import sys
if open(sys.argv[2]).read().split() == ["0"]:
    print("partially correct (50)", file=sys.stderr)
    sys.exit(50)
"""


class SubtasksTest(GavelTest):
    def problem(self, groups, solution=BELOW_10, promise="partially_accepted", more=""):
        self.write({"testdata/sum/problem.yaml": f"groups: [{groups}]\n{more}", "checkers/half.py": HALF_FOR_ZERO,
                    "testdata/sum/low/1.in": "1 2\n", "testdata/sum/mixed/1.in": "2 2\n",
                    "testdata/sum/mixed/2.in": "20 2\n", "solutions/sum/accepted/sum.py": SUM_PY,
                    f"solutions/sum/{promise}/weak.py": solution})

    def scores(self, status=0):
        return sorted(solution["score"] for solution in self.gavel("judge", ".", status=status).solutions)

    def test_groups_pay_by_their_rules(self):
        for groups, score in [("{name: low, points: 40}, {name: mixed, points: 60}", 40),
                              ("{name: low, points: 40}, {name: mixed, points: 60, scoring: per-test}", 70),
                              ("{name: mixed, points: 60, scoring: per-test},"
                               "{name: low, points: 40, needs: mixed}", 30),
                              ("{name: all, tests: '*', points: 75}, {name: first, tests: '*/1', points: 25}", 25)]:
            with self.subTest(groups):
                self.problem(groups)
                self.assertEqual(self.scores(), [score, 100])

    def test_a_checker_gives_part_of_a_group(self):
        self.problem("{name: low, points: 40}, {name: mixed, points: 60}", more="checker: half.py")
        self.assertEqual(self.scores(), [70, 100])

    def test_part_of_the_points_does_not_keep_accepted(self):
        self.problem("{name: all, tests: '*', points: 100}", promise="accepted", more="checker: half.py")
        self.assertEqual(self.scores(status=1), [50, 100])

    def test_a_problem_without_groups_has_no_partial_solutions(self):
        self.problem("")
        self.write({"testdata/sum/problem.yaml": "name: Sum\n"})
        self.assert_refused(["judge", "."], "groups", file="solutions/sum/partially_accepted/weak.py")

    def test_all_or_none_of_the_points_is_not_partial(self):
        for solution, score in [(SUM_PY, 100), ("print(0)", 0)]:
            self.problem("{name: all, tests: '*', points: 100}", solution)
            self.assertEqual(self.scores(status=1), [score, 100])

    def test_mistakes_are_refused(self):
        for groups, word in [("{name: lwo, points: 1}", "no test matches"), ("{name: low}", "points"),
                             ("{name: low, points: 1, needs: low}", "no earlier group"), ("", "no scores")]:
            with self.subTest(groups):
                self.problem(groups)
                self.assert_refused(["judge", "."], word)

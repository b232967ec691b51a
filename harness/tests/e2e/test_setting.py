"""What a real problem set needs: validators, group specs, graders, expected scores and an inferred time limit."""

import hashlib
from pathlib import Path

from support import GavelTest

SPEC = 'input: "n:1..9; a[n]:-99..99"\n'
GROUPS = 'groups: [{name: few, points: 40, input: "n:1..2; a[n]:-99..99"}, {name: many, points: 60}]\n'
TESTS = {"samples/1": [1, 2], "few/1": [7], "many/1": [4, 3, 2, 1]}


def solution(result):
    return f"input()\na = list(map(int, input().split()))\nprint({result})\n"


class SetTest(GavelTest):
    def problem(self, settings, files=None, tests=TESTS):
        self.write({"testdata/add-up/problem.yaml": settings, "solutions/add-up/accepted/sum.py": solution("sum(a)"),
                    "testdata/add-up/statement.md": "# Add up\n\nPrint $a_1 + a_2$ & more.\n", **(files or {})})
        for name, numbers in tests.items():
            self.write({f"testdata/add-up/{name}.in": f"{len(numbers)}\n{' '.join(map(str, numbers))}\n",
                        f"testdata/add-up/{name}.ans": f"{sum(numbers)}\n"})

    def scores(self, *arguments, status=0):
        return {Path(each["path"]).name: each["score"] for each in self.gavel(*arguments, status=status).solutions}


class Setting(SetTest):
    def test_a_test_must_meet_its_groups_spec(self):
        self.problem(SPEC + GROUPS, tests={**TESTS, "few/2": [1, 2, 3]})
        self.assert_refused(["judge"], "few/2", "its group", file="testdata/add-up/few/2.in", line=1)

    def test_a_validator_finds_a_shared_header_and_is_told_the_group(self):
        self.problem("validator: bounds.cpp\n" + GROUPS, {
            "generators/most.h": "#include <cstring>\n"
                                 "inline int most(const char* g) { return strcmp(g, \"few\") ? 3 : 2; }",
            "checkers/bounds.cpp": '#include <cstdio>\n#include "most.h"\n// Takes --group.\n'
                                   'int main(int c, char** v) { int n; scanf("%d", &n); return n > most(v[c - 1]); }'})
        self.assert_refused(["judge"], "many/1", "bounds.cpp")

    def test_a_python_grader_imports_each_solution_under_the_problems_name(self):
        self.problem("grader: grader.py\n", {
            "checkers/grader.py": "from add_up import total\n" + solution("total(a)"),
            "solutions/add-up/accepted/sum.py": "total = sum\n",
            "solutions/add-up/wrong_answer/add_up.py": "total = max\n",
            "solutions/add-up/wrong_answer/first.py": "def total(a):\n    return a[0]\n"})
        self.assertEqual(self.gavel("judge", status=0).verdicts, {"sum.py": "AC", "add_up.py": "WA", "first.py": "WA"})

    def test_an_expected_score_is_part_of_the_promise(self):
        pairs = {"solutions/add-up/partially_accepted/pairs.py": solution("sum(a[:2])")}
        for expected, status in [("40", 0), ("[41, 60]", 1)]:
            self.problem(GROUPS + f"expect: {{partially_accepted/pairs.py: {{score: {expected}}}}}\n", pairs)
            self.assertEqual(self.scores("judge", status=status), {"sum.py": 100, "pairs.py": 40})
        self.problem(GROUPS + "expect: {partially_accepted/pair.py: {score: 40}}\n")
        self.assert_refused(["judge"], "pairs.py", line=2)

    def test_an_inferred_limit_is_the_same_for_one_test_of_a_generated_problem(self):
        self.problem(SPEC + "limits: {time: auto}\ngenerate: [{name: drawn}]\n")
        for only in ([], ["--only", "samples"]):
            self.assertEqual(self.gavel("judge", *only, status=0).report["problems"][0]["limits"]["time_ms"], 1000)

    def test_a_kept_failure_joins_just_the_groups_that_it_is_legal_for(self):
        for name, result, score in [("unsigned.py", "abs(sum(a))", 0), ("three.py", "sum(a) + (len(a) == 3)", 40)]:
            source = f"solutions/add-up/wrong_answer/{name}"
            self.problem(SPEC + GROUPS, {source: solution(result)})
            self.gavel("stress", source, "--problem", "testdata/add-up", "--keep", "--seed", 1, status=1)
            self.assertEqual(self.scores("judge")[name], score)

    def test_tests_are_made_from_generators_yaml_with_bapctools_names_and_seeds(self):
        self.write({
            "p/problem.yaml": "problem_format_version: 2025-09\nlimits: {time_limit: 5}\n",
            "p/submissions/accepted/echo.py": "print(input())\n",
            "p/generators/say.py": "import sys\nprint(*sys.argv[1:])\n",
            "p/generators/odd.py": "import sys\nassert int(sys.argv[1]) % 2\nprint(int(sys.argv[1]) % 2)\n",
            "p/generators/both.py": "import sys\nfor end in ('.in', '.ans'):\n"
                                    "    open(sys.argv[1] + end, 'w').write('w\\n')\n",
            "p/data/secret/a/5-stored.in": "s\n",
            "p/generators/generators.yaml": """
                solution: /submissions/accepted/echo.py
                random_salt: salt
                data:
                  secret:
                    data:
                      a:
                        data:
                          - seeded: {generate: "say.py {count} {seed:1}", count: 2..=3}
                          - retried: {generate: "odd.py {seed}", retries: 2}
                          - written: both.py {name}
                          - stored: say.py other
                      b: {include: [written]}
            """})
        self.gavel("gen", "p", "--out", "out", status=0)
        made = {path.relative_to(self.folder / "out/secret").as_posix(): path.read_text()
                for path in (self.folder / "out").rglob("*.ans")}
        seeds = [int(hashlib.sha512(f"salt:{n - 1}say.py {n} {{seed:1}}".encode()).hexdigest(), 16) % 2 ** 31
                 for n in (2, 3)]
        self.assertEqual(made, {"a/1-seeded-2.ans": f"2 {seeds[0]}\n", "a/2-seeded-3.ans": f"3 {seeds[1]}\n",
                                "a/3-retried.ans": "1\n", "a/4-written.ans": "w\n", "a/5-stored.ans": "s\n",
                                "b/4-written.ans": "w\n"})

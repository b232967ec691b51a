"""ICPC/Kattis packages, in each version of the format."""

import shutil
from pathlib import Path

from support import SUM_PY, GavelTest

MODERN = "problem_format_version: 2025-09\n"
TESTS = {"sample/1": (1, 1), "secret/a/1": (2, 3), "secret/a/2": (500, 1), "secret/b/1": (4, 4)}


def summing(expression):
    return f"a, b = map(int, input().split())\nprint({expression})\n"


SMALL_ONLY = summing("a + b if a < 100 else 0")


class PackageTest(GavelTest):
    def package(self, settings="", files=None, tests=TESTS, root="p"):
        everything = {"problem.yaml": settings, ".timelimit": "20\n", "submissions/accepted/sum.py": SUM_PY}
        for name, (a, b) in tests.items():
            everything.update({f"data/{name}.in": f"{a} {b}\n", f"data/{name}.ans": f"{a + b}\n"})
        self.write({f"{root}/{name}": text for name, text in {**everything, **(files or {})}.items()})

    def by_name(self, run, key):
        return {Path(solution["path"]).name: solution[key] for solution in run.solutions}

    def files_of(self, run, severity):
        return sorted(each["file"] for each in run.diagnostics(severity))


class Layout(PackageTest):
    def test_tests_come_in_lexicographic_order(self):
        self.package(tests={f"secret/{name}": (1, 2) for name in ("2", "10", "1-x", "1", "-ignored")})
        tests = self.gavel("judge", "p", status=0).solution["tests"]
        self.assertEqual([test["name"] for test in tests], ["secret/1", "secret/1-x", "secret/10", "secret/2"])

    def test_packages_and_archives_are_found_at_depth_and_once(self):
        for root in ("all/day1/round/first", "all/second", "third"):
            self.package(root=root, tests={"secret/1": (1, 2)})
        shutil.make_archive(self.folder / "all/second", "zip", self.folder / "all/second")
        shutil.make_archive(self.folder / "all/third", "zip", self.folder / "third")
        self.write({"all/torn.zip": "not an archive"})
        run = self.gavel("judge", "all", status=2)
        self.assertEqual([problem["name"] for problem in run.report["problems"]], ["first", "second", "third"])
        self.assertEqual(self.files_of(run, "error"), ["all/torn.zip"])

    def test_a_package_may_lie_in_a_folder_named_testdata(self):
        self.package(MODERN, root="testdata/p")
        self.assertEqual(self.gavel("judge", status=0).verdicts, {"sum.py": "AC"})

    def test_a_validator_that_does_not_build_is_an_error_but_the_solutions_are_judged(self):
        self.package(files={"input_validators/broken.py": "print(\n"}, tests={"secret/1": (1, 2)})
        run = self.gavel("judge", "p", status=2)
        self.assertEqual((run.solution["verdict"], self.files_of(run, "error")),
                         ("AC", ["p/input_validators/broken.py"]))

    def test_the_time_limit_may_come_from_domjudge(self):
        self.package(files={"domjudge-problem.ini": "name = Sum\ntimelimit='12.5'\n"})
        (self.folder / "p/.timelimit").unlink()
        self.assertEqual(self.gavel("judge", "p", status=0).report["problems"][0]["limits"]["time_ms"], 12500)

    def test_a_solution_that_cannot_help_to_set_the_time_limit_is_named(self):
        self.package(files={"submissions/accepted/broken.py": "print(\n"}, tests={"secret/1": (1, 2)})
        (self.folder / "p/.timelimit").unlink()
        run = self.gavel("test", self.write_file("mine.py", SUM_PY), "--problem", "p")
        self.assertIn("p/submissions/accepted/broken.py", self.files_of(run, "warning"))

    def test_included_files_and_constants_reach_a_users_source(self):
        self.package(MODERN + "constants: {zero: 0}\n", {"include/python3/given.py": "OFFSET = {{zero}}\n"})
        self.write({"mine.py": "import given\n" + summing("a + b + given.OFFSET")})
        self.assertEqual(self.gavel("test", "mine.py", "--problem", "p", status=0).solution["verdict"], "AC")

    def test_a_case_has_its_own_arguments_and_files(self):
        self.package(MODERN, {
            "data/secret/test_group.yaml": "args: [missing.txt]\n", "data/secret/1.yaml": "args: [n.txt]\n",
            "data/secret/1.files/n.txt": "3\n",
            "submissions/accepted/sum.py": "import sys\nprint(open(sys.argv[1]).read())\n"}, {"secret/1": (1, 2)})
        self.assertEqual(self.gavel("judge", "p", status=0).test_verdicts, ["AC"])


class Faults(PackageTest):
    def test_all_faults_are_listed_with_their_files(self):
        self.package("limits: {memory: lots}\n", {"data/secret/a/testdata.yaml": "output_validator_flags: loose\n",
                                                  "data/secret/b/testdata.yaml": "[unclosed\n"})
        (self.folder / "p/data/sample/1.ans").unlink()
        self.assertEqual(self.files_of(self.gavel("judge", "p", status=2), "error"),
                         ["p/data/sample/1.ans", "p/data/secret/a/testdata.yaml", "p/data/secret/b/testdata.yaml",
                          "p/problem.yaml"])

    def test_a_test_with_a_dangling_link_is_named_and_the_rest_are_judged(self):
        self.package(files={"data/secret/c.ans": "1\n"})
        (self.folder / "p/data/secret/c.in").symlink_to("gone.in")
        run = self.gavel("judge", "p", status=2)
        self.assertEqual(self.files_of(run, "error"), ["p/data/secret/c.in"])
        self.assertEqual(run.test_verdicts, ["AC"] * len(TESTS))

    def test_a_transcript_stands_in_for_no_answer_in_a_plain_problem(self):
        self.package(files={"data/sample/2.in": "1 2\n", "data/sample/2.interaction": "<1 2\n>3\n"})
        run = self.gavel("judge", "p", status=2)
        self.assertEqual(self.files_of(run, "error"), ["p/data/sample/2.ans"])
        self.assertEqual(run.test_verdicts, ["AC"] * len(TESTS))

    def test_what_cannot_be_run_is_a_warning(self):
        self.package(files={
            "submissions/accepted/old.py": "#!/usr/bin/env python2\nprint 2\n",
            "generators/generators.yaml": "data: {secret: {data: [{made: {count: none}}]}}\n",
        }, tests={"secret/1-made": (1, 2)})
        run = self.gavel("judge", "p", status=0)
        self.assertEqual(self.files_of(run, "warning"),
                         ["p/generators/generators.yaml", "p/submissions/accepted/old.py"])
        self.assertIn("only the tests in data/", run.diagnostics("warning")[0]["message"])
        self.assertEqual(run.verdicts, {"sum.py": "AC"})


class Promises(PackageTest):
    def test_a_crash_after_a_wrong_answer_breaks_only_the_modern_promise(self):
        for root, settings, status in [("old", "", 0), ("new", MODERN, 1)]:
            with self.subTest(root):
                self.package(settings, {"submissions/wrong_answer/both.py": summing("1 // (a - 500)")}, root=root)
                self.gavel("judge", root, status=status)

    def test_submissions_yaml_replaces_defaults_and_narrows_rules(self):
        self.package(MODERN, {
            "submissions/submissions.yaml": "wrong_answer: {permitted: [AC, WA, RTE]}\n"
                                            "'*/{small,both}.py': {secret/b: {permitted: [AC]}}\n",
            "submissions/wrong_answer/small.py": SMALL_ONLY,
            "submissions/wrong_answer/both.py": summing("1 // (a - 500)"),
            "submissions/wrong_answer/free.py": summing("1 // (a - 500)")})
        self.assertEqual(self.by_name(self.gavel("judge", "p", status=1), "as_expected"),
                         {"sum.py": True, "small.py": True, "both.py": False, "free.py": True})


class Scores(PackageTest):
    def test_a_custom_grader_gets_its_flags_and_the_results(self):
        self.package("type: scoring\n", {
            "data/testdata.yaml": "{on_reject: continue, grader_flags: ignore_sample always_accept}\n",
            "data/secret/a/testdata.yaml": "{grading: custom, grader_flags: 10}\n",
            "graders/times.py": "import sys\nprint('AC', int(sys.argv[1]) * sys.stdin.read().count('AC'))\n",
            "submissions/partially_accepted/small.py": SMALL_ONLY})
        self.assertEqual(self.by_name(self.gavel("judge", "p", status=0), "score"), {"sum.py": 21, "small.py": 11})

    def test_a_modern_group_needs_the_groups_that_it_requires(self):
        for root, requirement, score in [("free", "sample", 80), ("bound", "secret/a", 20)]:
            with self.subTest(root):
                self.package(MODERN + "type: scoring\n", {
                    "data/secret/a/test_group.yaml": "{max_score: 40, score_aggregation: sum}\n",
                    "data/secret/b/test_group.yaml": f"{{max_score: 60, require_pass: {requirement}}}\n",
                    "submissions/wrong_answer/small.py": SMALL_ONLY}, root=root)
                self.assertEqual(self.by_name(self.gavel("judge", root, status=0), "score"),
                                 {"sum.py": 100, "small.py": score})

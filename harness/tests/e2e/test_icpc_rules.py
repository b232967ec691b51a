"""The finer rules of the ICPC format: what submissions and validators may do, and how each version scores."""

import shutil

from support import PRINT_SUM, SUM_C, SUM_PY, c_program
from test_icpc import MODERN, SMALL_ONLY, PackageTest

DRAFT = "problem_format_version: 2023-07-draft\ntype: scoring\n"
PARTIAL = {"submissions/partially_accepted/small.py": SMALL_ONLY}
WRONG = {"submissions/wrong_answer/small.py": SMALL_ONLY}


def scoring_validator(score):
    return ("import sys\nright = input() == open(sys.argv[2]).read().strip()\n"
            f"open(sys.argv[3] + 'score.txt', 'w').write('{score}')\nsys.exit(42 if right else 43)\n")


def spinning(seconds):
    return c_program(f"while (clock() < CLOCKS_PER_SEC * ({seconds})) {{}}" + PRINT_SUM, "#include <time.h>")


class Submissions(PackageTest):
    def verdict(self, name, source, *options):
        return self.gavel("test", self.write_file(name, source), "--problem", "p", *options).solution["verdict"]

    def test_files_may_be_read_but_written_only_by_leave(self):
        reads = "assert open('more/primes.txt').read() == '2 3'\n" + SUM_PY
        for setting, verdict in (("", "RE"), ("allow_file_writing: true", "AC")):
            self.package(MODERN + setting, {"include/default/more/primes.txt": "2 3"})
            for tier in self.working_tiers():
                self.assertEqual(self.verdict("a.py", reads, "--isolation", tier), "AC")
                self.assertEqual(self.verdict("a.py", "open('x', 'w')\n" + SUM_PY, "--isolation", tier), verdict)

    def test_standard_error_and_files_count_as_output_only_in_the_latest_version(self):
        for version, verdict in ((MODERN + "allow_file_writing: true\n", "OLE"), ("", "AC")):
            self.package(version + "limits: {output: 1}")
            for stream in ("stderr", 'fopen("x", "w")'):
                self.assertEqual(self.verdict("a.c", c_program(f'fprintf({stream}, "%2000000d", 1);' + PRINT_SUM)),
                                 verdict)

    def test_languages_and_the_size_of_code_are_limited(self):
        self.package(MODERN + "languages: [python3]\nlimits: {code: 1}")
        self.assertEqual([self.verdict("a.c", SUM_C), self.verdict("a.py", SUM_PY.ljust(1024)),
                          self.verdict("b.py", SUM_PY.ljust(1025))], ["CE", "AC", "CE"])

    def test_a_tag_in_the_source_is_its_promise(self):
        self.package(files={"submissions/mixed/a.py": "# @EXPECTED_RESULTS@: TIMELIMIT, RUN-ERROR\n1 / 0",
                            "submissions/mixed/b.c": "/* @EXPECTED_RESULTS@: WRONG-ANSWER */\n" + SUM_C})
        self.assertEqual(self.by_name(self.gavel("judge", "p", status=1), "as_expected"),
                         {"sum.py": True, "a.py": True, "b.c": False})

    def test_a_preferred_language_covers_a_declared_one_and_gets_its_included_files(self):
        self.package(MODERN, {"submissions/submissions.yaml": "accepted/*: {language: python3}",
                              "include/python3/three.py": "", "submissions/accepted/sum.py": "import three\n" + SUM_PY})
        self.write({"more.yaml": "snake: {like: python}"})
        run = self.gavel("judge", "p", "--languages", "more.yaml", "--language", "snake", status=0)
        self.assertEqual(run.solution["language"], "snake")

    def test_forbidden_names_and_unclean_inputs_are_pointed_out(self):
        self.package(MODERN, {"data/secret/a/1 copy.in": "1 1\n", "data/secret/a/1 copy.ans": "9\n",
                              "submissions/accepted/sum (2).py": "", "data/secret/b/1.in": "4 4\r\n"})
        self.assertEqual(self.files_of(self.gavel("judge", "p", status=0), "warning"),
                         ["p/data/secret/a/1 copy.in", "p/data/secret/b/1.in", "p/submissions/accepted/sum (2).py"])

    def test_advice_names_the_formats_own_folders(self):
        self.write({"p/problem.yaml": "", "p/data/secret/1.in": "1 2\n", "p/data/secret/1.ans": "3\n"})
        self.assert_refused(["judge", "p"], "submissions/accepted/")
        self.assert_refused(["validate", "p/data", "--problem", "p"], "input_validators/")


class Validators(PackageTest):
    def test_an_input_validator_sees_its_own_files_and_the_tests(self):
        check = "import sys\nprint(open('own').read(), open('map').read())\nsys.exit(42 * (sys.argv[1:] == ['v', 's']))"
        self.package(MODERN, {"input_validators/v/__main__.py": check, "input_validators/v/own": "",
                              "data/secret/1.files/map": "",
                              "data/secret/1.yaml": "{args: [s], input_validator_args: [v]}"}, {"secret/1": (1, 2)})
        self.gavel("judge", "p", status=0)

    def test_a_build_script_may_make_scripts_links_and_pipes(self):
        build = ("#!/bin/sh -e\nmkdir bin\nprintf '#!/bin/sh\\nmkfifo f && exit 42' >bin/v\nchmod +x bin/v\n"
                 'test -x bin/v\nln -s "$PWD/bin/v" run\n')
        self.package(MODERN, {"output_validator/build": build})
        for tier in self.working_tiers():
            self.env["GAVEL_CACHE"] = str(self.private / tier)
            self.gavel("judge", "p", "--isolation", tier, status=0)

    def test_a_static_validator_reads_the_source_for_its_share_of_the_points(self):
        short = ("import sys\nassert sys.argv[1] == 'python3' and sys.argv[3].endswith('/')\n"
                 "sys.exit(42 if len(open(sys.argv[2]).read()) < int(sys.argv[4]) else 43)")
        self.package(MODERN + "type: scoring", {
            "static_validator/short.py": short, "submissions/partially_accepted/long.py": SUM_PY + "#" * 99,
            "data/secret/test_group.yaml": "{static_validation_score: 40, static_validator_args: ['99']}"})
        self.assertEqual(self.by_name(self.gavel("judge", "p", status=0), "score"), {"sum.py": 100, "long.py": 60})
        self.gavel("gen", "p", "--out", "out", status=0)
        self.assertEqual(len(list((self.folder / "out").rglob("*.in"))), 4)

    def test_a_tolerance_of_one_or_more_is_pointed_out(self):
        self.package("validator_flags: float_absolute_tolerance 1")
        self.assertEqual(self.files_of(self.gavel("judge", "p", status=0), "warning"), ["p/problem.yaml"])


class Scores(PackageTest):
    def scores(self, status=0):
        return list(self.by_name(self.gavel("judge", "p", status=status), "score").values())

    def test_a_draft_nests_groups_and_shares_what_is_left(self):
        tests = {"secret/1": (1, 1), "secret/a/1": (1, 2), "secret/a/x/1": (500, 1), "secret/a/y/1": (1, 3)}
        self.package(DRAFT, {"data/secret/a/testdata.yaml": "scoring: {score: 70, aggregation: sum}",
                             "data/secret/a/x/testdata.yaml": "scoring: {score: 50}", **PARTIAL}, tests)
        self.assertEqual(self.scores(), [100, 50])

    def test_a_drafts_group_may_require_a_group_or_a_test(self):
        for needed, score in (("secret/a", 0), ("secret/a/2", 0), ("secret/a/1", 50)):
            self.package(DRAFT, {"data/secret/b/testdata.yaml": f"scoring: {{require-pass: {needed}}}", **WRONG})
            self.assertEqual(self.scores(), [100, score])

    def test_the_score_file_is_a_factor_until_test_group_yaml(self):
        for name, score in (("testdata.yaml", 50), ("test_group.yaml", 1.5)):
            shutil.rmtree(self.folder / "p", ignore_errors=True)
            self.package(DRAFT, {f"data/secret/{name}": "scoring: {aggregation: sum}",
                                 "output_validator/v.py": scoring_validator(0.5)},
                         {f"secret/{number}": (number, 1) for number in range(3)})
            self.assertEqual(self.scores(), [score])

    def test_legacy_keys_are_followed_in_a_draft_but_never_mixed(self):
        self.package(DRAFT, {**PARTIAL, "data/testdata.yaml":
                             "{accept_score: 7, on_reject: continue, grader_flags: always_accept}"})
        self.assertEqual(self.scores(), [28, 21])
        self.write({"p/data/secret/a/testdata.yaml": "scoring: {score: 5}"})
        self.assert_refused(["judge", "p"], "accept_score", file="p/data/testdata.yaml")
        self.write({"p/problem.yaml": "type: scoring"})
        self.assert_refused(["judge", "p"], "problem_format_version", file="p/data/secret/a/testdata.yaml")

    def test_a_legacy_submission_that_is_rejected_has_no_score(self):
        self.package("type: scoring", {"data/testdata.yaml": "grader_flags: no_errors", **WRONG})
        self.assertEqual(self.scores(), [4, None])

    def test_a_score_for_a_rejected_output_is_je(self):
        self.package(MODERN + "type: scoring", {"output_validator/v.py": scoring_validator(1), **WRONG})
        self.assertEqual(self.gavel("judge", "p", status=2).verdicts, {"sum.py": "AC", "small.py": "JE"})


class InferredLimit(PackageTest):
    def package(self, *arguments, **keywords):
        super().package(*arguments, **keywords)
        for name in (".timelimit", "submissions/accepted/sum.py"):
            (self.folder / "p" / name).unlink()

    def limit(self, *arguments):
        return self.gavel(*arguments).report["problems"][0]["limits"]["time_ms"]

    def test_a_rule_for_some_tests_counts(self):
        self.package(MODERN + "limits: {time_resolution: 0.4}", {
            "submissions/accepted/a.c": SUM_C, "submissions/time_limit_exceeded/b.c": spinning("a > 99 ? 9 : .25"),
            "submissions/submissions.yaml": "'*/b.c': {secret/b: {permitted: [AC]}}"})
        self.assertEqual(self.limit("judge", "p"), 800)

    def test_every_command_infers_it_from_all_of_the_packages_tests(self):
        self.package(MODERN + "limits: {time_resolution: 0.4}",
                     {"submissions/accepted/a.c": spinning("a > 99 ? .25 : 0")})
        self.write({"a.c": SUM_C, "slow.c": spinning(1.4), "other/1.in": "1 1\n", "other/1.ans": "2\n"})
        for words in (["test", "--only", "sample"], ["test", "--with-tests", "other"], ["bench"]):
            self.assertEqual(self.limit(*words, "a.c", "--problem", "p"), 800)
        run = self.gavel("stress", "slow.c", "--problem", "p", "--spec", "a:1..1 b:1..1", status=1)
        self.assertIn("limit is 800 ms", run.report["stress"]["failures"][0]["message"])

    def test_stress_reports_the_packages_errors(self):
        self.package(files={"submissions/accepted/a.c": SUM_C, "data/secret/lost.in": "1 1\n"})
        run = self.gavel("stress", self.write_file("a.c", SUM_C), "--problem", "p", "--spec", "a:1..2 b:1..2", status=2)
        self.assertEqual(self.files_of(run, "error"), ["p/data/secret/lost.ans"])

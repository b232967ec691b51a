"""`gavel audit` reports a hole only with its evidence. The specs are small enough to be tried in full."""

import signal

from support import GavelTest, processes_below

AT_LEAST = "a, b = map(int, input().split())\nprint('YES' if a >= b else 'NO')\n"
PAIRS = [(a, b) for a in range(1, 4) for b in range(1, 4)]
EXACT = "import re, sys\nsys.exit(42 if re.fullmatch(r'[1-3] [1-3]\\n', sys.stdin.read()) else 43)\n"
CHECKER = "import sys\nfound, wanted = (open(path).read().split() for path in sys.argv[2:4])\nsys.exit({})\n"


def tests_in(folder, pairs):
    return {f"{folder}/{a}{b}.{end}": text for a, b in pairs
            for end, text in [("in", f"{a} {b}\n"), ("ans", "YES\n" if a >= b else "NO\n")]}


def write_problem(test, settings="", pairs=PAIRS, files=None):
    test.write({"testdata/p/problem.yaml": 'input: "a:1..3 b:1..3"\n' + settings,
                "solutions/p/accepted/a.py": AT_LEAST, **tests_in("testdata/p/all", pairs), **(files or {})})


WITHOUT_TIES = [(a, b) for a, b in PAIRS if a != b]


class Audit(GavelTest):
    def findings(self, *options, status=1):
        run = self.gavel("audit", "--seed", 1, "--seconds", 120, *options, status=status)
        return [{**each, "input": (self.folder / each["input_file"]).read_text()}
                for each in run.report["audit"]["findings"]]

    def test_a_missing_tie_is_found_and_keeping_it_closes_the_hole(self):
        write_problem(self, pairs=WITHOUT_TIES)
        (finding,) = self.findings("--keep")
        self.assertEqual([finding[key] for key in ("kind", "line", "input")], ["mutant", 2, "1 1\n"])
        self.assertEqual(self.findings(status=0), [])

    def test_a_package_gets_an_inferred_spec_and_changes_only_when_asked(self):
        self.write({"p/problem.yaml": "", "p/.timelimit": "5\n", "p/submissions/accepted/a.py": AT_LEAST,
                    "p/problem_statement/problem.tex": "\\section*{Input}\nOne line with two integers $a$ and $b$ "
                                                       "($1 \\le a, b \\le 3$).\n",
                    "p/input_validators/exact.py": EXACT, **tests_in("p/data/secret", WITHOUT_TIES)})
        for options, tests in [([], 6), (["--keep"], 7)]:
            self.assertEqual([each["input"] for each in self.findings("p", *options)], ["1 1\n"])
            self.assertEqual(len(list((self.folder / "p/data/secret").glob("*.ans"))), tests)

    def test_an_input_that_nothing_has_validated_is_told_as_such_and_not_kept(self):
        self.write({"testdata/p/statement.md": "## Input\nOne line with two integers a and b (1 <= a, b <= 3).\n",
                    "solutions/p/accepted/a.py": AT_LEAST, **tests_in("testdata/p/all", WITHOUT_TIES)})
        (finding,) = self.findings("--keep")
        self.assertIn("a:1..3 b:1..3", finding["message"])
        self.assertFalse((self.folder / "testdata/p/regressions").exists())

    def test_an_interruption_keeps_what_the_search_under_way_has_found(self):
        sleeper = AT_LEAST + "if a == b == 3:\n    import os\n    os.execv('/bin/sleep', ['sleep', '99'])\n"
        write_problem(self, "limits: {time: 60}\n", WITHOUT_TIES, {
            "solutions/p/accepted/b.py": AT_LEAST.replace(">=", ">"), "solutions/p/accepted/c.py": sleeper})
        process = self.start("audit", "--seed", 1, "--seconds", 600, "-j", 1)
        self.wait_until(lambda: "sleep" in processes_below(process.pid), "the search has passed the first tie")
        process.send_signal(signal.SIGINT)
        findings = self.finish(process, 130).report["audit"]["findings"]
        self.assertEqual([each["path"] for each in findings], ["solutions/p/accepted/b.py"])

    def test_an_accepted_solution_that_differs_is_no_source_of_mutants_findings(self):
        write_problem(self, pairs=WITHOUT_TIES, files={"solutions/p/accepted/b.py": AT_LEAST.replace(">=", ">")})
        found = {(each["kind"], each["path"], each["input"]) for each in self.findings()}
        self.assertEqual(found, {("disagreement", "solutions/p/accepted/b.py", "1 1\n"),
                                 ("mutant", "solutions/p/accepted/a.py", "1 1\n")})

    def test_a_checker_is_caught_by_what_it_accepts_and_by_its_crash(self):
        for verdict, words in [("found[:1] != wanted", "more text"),
                               ("found != [found[0]] or found != wanted", "empty")]:
            write_problem(self, "checker: c.py\n", files={"checkers/c.py": CHECKER.format(verdict)})
            (finding,) = self.findings()
            self.assertEqual(finding["kind"], "checker")
            self.assertIn(words, finding["message"])
        write_problem(self, "checker: c.py\n", files={"checkers/c.py": CHECKER.format("found != wanted")})
        self.assertEqual(self.findings(status=0), [])

    def test_a_validator_is_caught_one_past_a_bound(self):
        write_problem(self, "validator: v.py\n", files={"checkers/v.py": EXACT.replace("[1-3] ", "[1-4] ")})
        self.assertEqual([(each["kind"], each["input"]) for each in self.findings()], [("validator", "4 1\n")])

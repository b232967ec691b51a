"""`gavel batch`: records in, results out."""

import json

from support import SUM_C, SUM_PY, GavelTest

SUMS = {"id": "sum", "tests": [{"input": f"{n} 1", "output": f"{n + 1}"} for n in range(4)]}
COMMAND = ("batch", "s.jsonl", "--problems", "p.jsonl", "--out", "r.jsonl")


def lines(records):
    return "".join((each if isinstance(each, str) else json.dumps(each)) + "\n" for each in records)


def record(name, source, problem="sum", language="python"):
    return {"id": name, "problem": problem, "language": language, "source": source}


class Batch(GavelTest):
    def batch(self, problems, submissions, *options, status=0):
        self.write({"p.jsonl": lines(problems), "s.jsonl": lines(submissions)})
        self.last = self.gavel(*COMMAND, *options, status=status)
        return {each["id"]: each for each in map(json.loads, (self.folder / "r.jsonl").read_text().splitlines())}

    def verdicts(self, *arguments, status=0):
        return {name: each["verdict"] for name, each in self.batch(*arguments, status=status).items()}

    def test_a_result_counts_the_tests_up_to_the_first_failure_or_all(self):
        wrong = "a, b = map(int, input().split())\nprint(a + b + (a == 2))\n"
        for options, passed in [((), 2), (("--run-all",), 3)]:
            (self.folder / "r.jsonl").unlink(missing_ok=True)
            result = self.batch([SUMS], [record(7, wrong)], *options)[7]
            self.assertEqual([result[key] for key in ("verdict", "passed", "total", "first_failure")],
                             ["WA", passed, 4, 3])

    def test_a_fresh_process_decides_what_a_fork_does_not_pass(self):
        sources = {"CE": "print(", "RE": SUM_PY + "import os\nos.fork()\n", "MLE": "x = b'x' * (300 << 20)\n" + SUM_PY,
                   "AC": "import sys\nsys.setrecursionlimit(10 ** 6)\n" + SUM_PY}
        self.assertEqual(self.verdicts([{**SUMS, "memory_limit": 100}], [record(*each) for each in sources.items()]),
                         {verdict: verdict for verdict in sources})

    def test_a_functions_result_is_compared_as_a_value(self):
        big = 10 ** 30
        problem = {"id": "f", "function": "f", "tests": [{"input": f'"a b"\n{big}', "output": f'{{"s": "a b", '
                                                          f'"n": [2.0, {big}, true]}}'}]}
        results = {"AC": '{"n": (2, n, True), "s": s}', "off": '{"n": [2, n + 1, True], "s": s}',
                   "one": '{"n": [2, n, 1], "s": s}', "space": '{"n": [2, n, True], "s": "a  b"}'}
        submissions = [record(name, f"def f(s, n):\n    print('debug')\n    return {result}\n", "f")
                       for name, result in results.items()]
        submissions += [record("none", "", "f"), record("c", SUM_C, "f", "c")]
        self.assertEqual(self.verdicts([problem], submissions),
                         {"AC": "AC", "off": "WA", "one": "WA", "space": "WA", "none": "RE", "c": "CE"})

    def test_a_path_may_be_a_folder_of_tests_and_a_broken_one_stops_no_other(self):
        self.write({"t/1.in": "1 2\n", "t/1.out": "3\n", "empty/notes.txt": ""})
        problems = [{"id": "sum", "path": "t"}, {"id": "none", "path": "empty"}]
        submissions = [record("a", SUM_PY, "none"), record("b", SUM_C, "sum", "c")]
        self.assertEqual(self.verdicts(problems, submissions, status=2), {"b": "AC"})
        self.assertEqual([(each["file"], each["line"]) for each in self.last.diagnostics("error")], [("s.jsonl", 1)])

    def test_bad_lines_have_their_numbers(self):
        submissions = ["{", record("a", SUM_PY), "", record("a", SUM_PY), record("b", SUM_PY, language="cobol"), "[]"]
        self.assertEqual(self.verdicts([SUMS, {"id": "x", "tests": []}], submissions, status=2), {"a": "AC"})
        self.assertEqual([(each["file"], each["line"]) for each in self.last.diagnostics("error")],
                         [("p.jsonl", 2), *(("s.jsonl", line) for line in (1, 4, 5, 6))])

    def test_a_rerun_drops_a_torn_line_and_counts_the_earlier_results(self):
        self.write({"r.jsonl": lines([{"id": "a", "problem": "sum", "verdict": "WA"}]) + '{"id": "b", "prob'})
        submissions = [record(name, SUM_PY) for name in "abc"]
        self.assertEqual(self.verdicts([SUMS], submissions, "--k", "1,2,4"), {"a": "WA", "b": "AC", "c": "AC"})
        pass_at = self.last.report["batch"]["pass_at"]
        self.assertEqual({k: round(chance, 3) for k, chance in pass_at.items()}, {"1": 0.667, "2": 1})

    def test_a_file_that_holds_no_results_is_left_alone(self):
        self.write({"p.jsonl": lines([SUMS]), "s.jsonl": lines([record("a", SUM_PY)]), "r.jsonl": "my notes"})
        self.write({"p.jsonl": json.dumps(SUMS), "keep.json": '{"id": 1}'})
        for out in ("r.jsonl", "s.jsonl", "p.jsonl", "keep.json"):
            before = (self.folder / out).read_text()
            self.assert_refused([*COMMAND[:-1], out], "no result", file=out, line=1)
            self.assertEqual((self.folder / out).read_text(), before)

    def test_a_fork_passes_nothing_that_a_fresh_process_fails(self):
        sources = {"WA": SUM_PY + "class A:\n    def __del__(self):\n        print(1)\na = A()\n",
                   "RE": SUM_PY + "raise SystemExit(0.0)\n",
                   "AC": "import os\nassert os.get_blocking(0)\n" + SUM_PY + "os.set_blocking(0, False)\n"}
        self.assertEqual(self.verdicts([SUMS], [record(*each) for each in sources.items()]),
                         {verdict: verdict for verdict in sources})

    def test_a_function_has_the_usual_modules_but_is_never_one_of_theirs(self):
        problem = {"id": "f", "function": "Counter", "tests": [{"input": "[1, 3]", "output": "1"}]}
        bodies = {"module": "bisect.bisect_left(a, 2)", "function": "bisect(a, 2)", "re": "len(re.findall('a', 'a'))"}
        submissions = [record(name, f"def Counter(a): return {body}", "f") for name, body in bodies.items()]
        self.assertEqual(self.verdicts([problem], [*submissions, record("none", "pass", "f")]),
                         {**dict.fromkeys(bodies, "AC"), "none": "RE"})

    def test_long_integers_keep_their_digits(self):
        top = 2 ** 64 - 1
        problem = {"id": "f", "function": "f", "tests": [{"input": "0", "output": top}]}
        submissions = [record(top, f"def f(_): return {top}", "f"), record(1, "def f(_): return -1", "f"),
                       record(2, "def f(_): return 2.0 ** 64", "f"), record(10 ** 25 + 1, "", "f")]
        self.assertEqual(self.verdicts([problem], submissions, status=2), {top: "AC", 1: "WA", 2: "WA"})

    def test_a_faulty_problem_blames_no_submission(self):
        problems = [{"id": "a", "function": "f", "tests": [{"input": "'x'", "output": "1"}]},
                    {"id": "b", "tests": [{"input": [1, 2], "output": "1"}]}, {"id": "c", "tests": [{"input": "1"}]},
                    {**SUMS, "timeLimit": 9}]
        self.assertEqual(self.verdicts(problems, [record(1, "def f(x): return 1", "a")], status=2), {})
        messages = [each["message"] for each in self.last.diagnostics("error")]
        self.assertEqual(len(messages), 5)
        for message, words in zip(messages, ["not JSON", "'input' of test 1", "'output' of", "timeLimit", "be used"]):
            self.assertIn(words, message)

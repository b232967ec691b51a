"""Stress with no spec, and gavel spec."""

from support import SUM_PY, GavelTest

STATEMENT = "Input\n\nTwo integers a and b (1 <= a <= b <= 1000).\n\nOutput\n\nPrint their sum.\n"
READ = "a, b = map(int, input().split())\n"
SAMPLES = {"1.in": "2 9\n", "1.ans": "11\n", "2.in": "4 6\n", "2.ans": "10\n"}


class Inference(GavelTest):
    def stress(self, *options, status):
        return self.gavel("stress", "sol.py", "--ref", "ref.py", "--seed", 1, "--iterations", 600, *options,
                          status=status)

    def failing_input(self, run):
        return (self.folder / run.report["stress"]["failures"][0]["input_file"]).read_text()

    def test_the_statement_gives_bounds_that_the_samples_never_reach(self):
        self.write({**SAMPLES, "statement.txt": STATEMENT, "ref.py": SUM_PY, "sol.py": READ + "print(a + b % 1000)\n"})
        run = self.stress(status=1)
        self.assertEqual(self.failing_input(run), "1 1000\n")
        self.assertEqual(run.report["spec"], {"text": "a:1..1000 b:a..1000", "guesses": []})
        self.assertIn("--spec 'a:1..1000 b:a..1000'", run.stdout)

    def test_a_statement_gives_one_spec_however_it_was_saved(self):
        self.write(SAMPLES)
        text = STATEMENT.replace("<=", "≤")
        for saved in (text.encode(), text.replace("\n", "\r\n").encode("utf-8-sig"), text.encode("utf-16")):
            self.write({"statement.txt": saved})
            self.assertEqual(self.gavel("spec", status=0).stdout, "a:1..1000 b:a..1000\n")

    def test_a_failure_near_the_samples_comes_before_one_that_rests_on_a_guess(self):
        self.write({**SAMPLES, "ref.py": SUM_PY,
                    "sol.py": READ + "print(0 if a == 1 or (a, b) == (3, 7) else a + b)\n"})
        self.assertEqual(self.failing_input(self.stress(status=1)), "3 7\n")

    def test_an_input_that_the_reference_fails_on_is_suspect_only_under_an_inferred_spec(self):
        self.write({**SAMPLES, "ref.py": READ + "assert a < b\nprint(a + b)\n",
                    "sol.py": READ + "print(a + b if a < b else 0)\n"})
        run = self.stress(status=0)
        self.assertGreater(run.report["stress"]["suspect_inputs"], 0)
        self.assertIn("may not be legal", run.stderr)
        self.stress("--spec", "a:1..9 b:1..9", status=2)

    def test_outputs_are_compared_as_the_statement_says(self):
        self.write({**SAMPLES, "ref.py": READ + "print(a / b)\n", "sol.py": READ + "print(f'{a / b:.9f}')\n",
                    "statement.txt": STATEMENT + "The absolute error must be at most 10^{-6}.\n"})
        self.stress(status=0)
        self.write({"sol.py": READ + "print(b)\n",
                    "statement.txt": STATEMENT + "If there are several, print any of them.\n"})
        self.assertIn("not compared", self.stress(status=0).stderr)
        self.stress("--checker", "tokens", status=1)

    def test_a_passing_test_offers_the_stress_command(self):
        self.write({**SAMPLES, "sol.py": SUM_PY, "bad.py": "print(0)\n"})
        self.assertIn("gavel stress sol.py --ref", self.gavel("test", "sol.py", status=0).stdout.splitlines()[-1])
        self.assertNotIn("gavel stress", self.gavel("test", "bad.py", status=1).stdout)

    def test_what_cannot_be_read_is_refused_by_name(self):
        self.write({**SAMPLES, "task.pdf": "%PDF-1.4\n", "long.txt": "word " * 500_000})
        self.assert_refused(["spec", "--statement", "task.pdf"], "not text", file="task.pdf")
        self.assert_refused(["spec", "--statement", "long.txt"], "2 MiB", file="long.txt")
        self.assert_refused(["spec", "--statement", "missing.txt"], file="missing.txt")
        self.write({"2.in": b"4 6\n\xff\n"})
        self.assert_refused(["spec"], "no format fits", file="2.in", line=2)

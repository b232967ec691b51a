"""Exported packages judge as their problems do, and their validators need no gavel."""

import random
import shutil
import subprocess
import sys

from support import ROOT
from test_setting import GROUPS, SPEC, SetTest, solution

FORMATS = ("icpc", "icpc-legacy")
SPECS = [
    "n:1..4 x:real(-1..1,2); a[n]:increasing(1..6); p:prime(2..20) c:choice(L,R)",
    "n:1..4; p:perm(n,from:0); s:brackets(n); t:pattern(\"(a|b.){1,2} [0-2]?x\")",
    "n:1..3 m:2..3; g:grid(n,m,.#) once(S) where(g[1][1]!='#' && count(g,'.')>0)",
    "n:2..5; tree(n); p:parents(n)",
    "n:2..4 m:1..4; graph(n,m,directed,acyclic)",
    "n:2..4 m:n..5; graph(n,m,directed,reachable,multi,loops,from:0)",
    "n:3..6; polygon(n,0..3)",
    "n:3..5; polygon(n,0..3,convex)",
    "T:1..3; repeat T sum(len(s))<=4 { s:string(1..3,ab) }",
    "n:1..3; repeat n distinct(x,y) sorted(x) { x:0..2 y:0..x^2%3 }",
    "q:1..3; repeat q { either { \"1\" l:1..3 r:l..3 | \"2\" | \"1\" } }",
    "repeat 1..3 { n:1..2 h[n]:0..2 }; \"0\"",
    "let k:1..3; a[2*k]:0..3 where(sum(a)%2==0 || gcd(a[1],a[2])>1)",
]


class Export(SetTest):
    def export(self, form, out, problem="testdata/add-up"):
        self.gavel("export", problem, "--format", form, "--out", out, status=0)
        return self.folder / out

    def test_groups_that_need_each_other_give_the_same_scores(self):
        groups = GROUPS.replace("points: 60", "points: 60, needs: few")
        self.problem(SPEC + groups, {"solutions/add-up/partially_accepted/pairs.py": solution("sum(a[:2])"),
                                     "solutions/add-up/rejected/long.py": solution("sum(a) if a[1:] else 0")})
        for form in FORMATS:
            self.assertEqual(self.scores("judge", self.export(form, form + ".zip")),
                             {"sum.py": 100, "pairs.py": 40, "long.py": 0})

    def test_the_bundled_checker_and_interactor_keep_their_verdicts(self):
        for name, form in [("prime-route", "icpc"), ("guess-number", "icpc-legacy")]:
            package = self.export(form, name, ROOT / "testdata" / name)
            shutil.rmtree(package / "submissions/time_limit_exceeded", ignore_errors=True)
            self.assertEqual(set(self.gavel("judge", package, status=0).verdicts.values()), {"AC", "WA"})

    def test_lines_in_any_order_become_a_validator(self):
        self.problem(SPEC + "checker: unordered\n", {
            "solutions/add-up/accepted/sum.py": solution("*a, sep='\\n'"),
            "solutions/add-up/accepted/back.py": solution("*a[::-1], sep='\\n'"),
            "solutions/add-up/wrong_answer/gap.py": solution("*a, sep='\\n\\n'"),
            "solutions/add-up/wrong_answer/row.py": solution("*a"), "testdata/add-up/a/1.in": "2\n1 2 \n\n"}, tests={})
        package = self.export("icpc", "p")
        self.assertEqual(self.gavel("judge", package, status=0).verdicts,
                         {"back.py": "AC", "sum.py": "AC", "row.py": "WA", "gap.py": "WA"})
        self.assertEqual((package / "statement/problem.en.tex").read_text(),
                         "\\problemname{add-up}\n\nPrint $a_1 + a_2$ \\& more.\n")

    def test_a_statements_table_stays_a_table(self):
        self.problem(SPEC)
        self.write({"testdata/add-up/statement.md": "Groups:\n| Group | Limit |\n|---|---|\n| 1 | $|a| < 5$ & so |\n"})
        self.assertIn("{ll}\nGroup & Limit \\\\\n\\hline\n1 & $|a| < 5$ \\& so \\\\\n",
                      (self.export("icpc", "p") / "statement/problem.en.tex").read_text())

    def test_a_price_is_no_formula(self):
        self.problem(SPEC)
        self.write({"testdata/add-up/statement.md": "It costs $5 and 10% of $n$.\n"})
        self.assertIn("\\$5 and 10\\% of $n$.", (self.export("icpc", "p") / "statement/problem.en.tex").read_text())

    def test_only_an_earlier_export_is_replaced(self):
        self.problem(SPEC)
        for _ in range(2):
            self.export("icpc", "p.zip")
        (self.folder / "p.zip").rename(self.folder / "notes.zip")
        self.assert_refused(["export", "testdata/add-up", "--format", "icpc", "--out", "notes.zip"], "there already")

    def test_what_the_format_cannot_say_is_named_and_nothing_is_written(self):
        for settings, word in [(SPEC + "input_file: in.txt\n", "files"), ("", "legal input"),
                               (SPEC + GROUPS.replace("40", "40.5"), "40.5")]:
            self.problem(settings)
            self.assert_refused(["export", "testdata/add-up", "--format", "icpc", "--out", "p"], word)
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["solutions", "testdata"])
        self.assert_refused(["export", "testdata/add-up", "--format", "icpc", "--out", "solutions"], "already")

    def test_the_stand_alone_validator_agrees_with_the_spec(self):
        draw = random.Random(1)
        for number, spec in enumerate(SPECS):
            with self.subTest(spec):
                self.problem("input: >-\n  " + spec + "\ngenerate: [{name: drawn}]\n",
                             {"solutions/add-up/accepted/sum.py": "print(1)\n"}, tests={})
                validator = self.export("icpc", f"p{number}") / "input_validators/spec.py"
                inputs = self.folder / f"inputs{number}"
                self.gavel("gen", "--spec", spec, "--count", 30, "--out", inputs, status=0)
                for path in sorted(inputs.iterdir()):
                    for copy in range(8):
                        text = list(path.read_text())
                        at = draw.randrange(len(text))
                        text[at] = draw.choice("0123" * 3 + " \n-.#ab()") if copy < 7 else ""
                        path.with_name(f"{path.stem}-{copy}.in").write_text("".join(text))
                checks = self.gavel("validate", inputs, "--spec", spec, "--strict", status=1).report["inputs"]
                script = ("import runpy, sys\nmain = runpy.run_path(sys.argv[1])['main']\n"
                          "for path in sys.stdin.read().split():\n"
                          "    sys.stdin = open(path)\n    print(main())\n")
                done = subprocess.run([sys.executable, "-c", script, validator], cwd=self.folder, check=True, text=True,
                                      input=" ".join(each["path"] for each in checks), capture_output=True)
                differing = [(self.folder / each["path"]).read_text() for each, said in zip(checks, done.stdout.split())
                             if each["legal"] != (said == "42")]
                self.assertEqual((differing, len(done.stdout.split())), ([], 270))

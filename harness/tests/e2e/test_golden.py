"""Each command's JSON report, and the inputs that specs give, against the files in tests/golden/.

With GAVEL_UPDATE_GOLDEN=1 the reports' files are written anew. Those of specs never change: users keep seeds.
"""
import hashlib
import io
import json
import os
import re
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

from support import SUM_C, SUM_PY, GavelTest, c_program

GOLDEN = Path(__file__).resolve().parents[1] / "golden"
MEASURED = {"cpu_ms", "wall_ms", "memory_kib", "seconds", "isolation", "ratio", "interval", "pairs", "result",
            "memory_ratio", "memory_regressed", "too_short", "slowest"}
WRONG_PY = "a, b = map(int, input().split())\nprint(a + b if a < 5 else 0)\n"
TESTS = {"1.in": "1 2\n", "1.ans": "3\n", "2.in": "7 1\n", "2.ans": "8\n"}
CHECKER = ("import sys\nfound, wanted = (open(name).read().split() for name in sys.argv[2:4])\n"
           "print('ok fine' if found == wanted else 'wrong answer differs', file=sys.stderr)\n"
           "sys.exit(found != wanted)\n")
PROBLEM_SET = {
    "testdata/sum/problem.yaml": "input: 'a:1..9 b:1..9'\ngenerate:\n- {name: drawn, count: 2}\n"
                                 "- {name: made, generator: gen.py, count: 2}\n",
    **{f"testdata/sum/samples/{name}": text for name, text in TESTS.items()},
    "generators/sum/gen.py": "import sys\nprint(int(sys.argv[1]) % 9 + 1, 2)\n",
    "solutions/sum/accepted/sum.py": SUM_PY,
    "solutions/sum/accepted/notes.xyz": "",
    "solutions/sum/wrong_answer/large.py": WRONG_PY,
    "solutions/sum/run_time_error/passes.py": SUM_PY}
PACKAGE = {
    "problem.yaml": "type: scoring\nunheard_of: 1\n",
    ".timelimit": "5",
    "data/secret/testdata.yaml": "on_reject: continue\n",
    **{f"data/secret/{group}/{name}": text for group in ("easy", "hard") for name, text in TESTS.items()},
    "input_validators/any.py": "raise SystemExit(42)\n",
    "submissions/accepted/sum.py": SUM_PY,
    "submissions/accepted/crash.py": "print(1 // 0)\n",
    "submissions/partially_accepted/large.py": WRONG_PY}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def steady(value, key=None):
    """Without what is measured, and without the words of compilers."""
    if key in MEASURED:
        return "*"
    if isinstance(value, dict):
        return {name: steady(member, name) for name, member in value.items()}
    if isinstance(value, list):
        return [steady(item) for item in value]
    return re.sub(r"(?s)(\.c):\d+:.*", r"\1: …", value) if isinstance(value, str) else value


class Reports(GavelTest):
    maxDiff = None

    def setUp(self):
        super().setUp()
        self.write({"sum.py": SUM_PY, "large.py": WRONG_PY, "checker.py": CHECKER,
                    **{f"tests/{name}": text for name, text in TESTS.items()}})

    def pin(self, name, *commands):
        found = []
        for command in commands:
            run = self.gavel(*(command.split() if isinstance(command, str) else command))
            found.append({"command": command, "status": run.status, "report": steady(run.report),
                          "rerun": re.findall(r"rerun\s+(gavel .*)", run.stdout)})
        path = GOLDEN / f"{name}.json"
        if os.environ.get("GAVEL_UPDATE_GOLDEN") == "1":
            rows = ",\n".join(json.dumps(each, ensure_ascii=False) for each in found)
            path.write_text(f"[\n{rows}\n]\n", "utf-8")
        self.assertEqual(json.dumps(found, indent=1), json.dumps(json.loads(path.read_text("utf-8")), indent=1))

    def test_test(self):
        self.write({"class/a.c": SUM_C, "class/b.c": "int x = ;", "class/c.c": c_program("return 3;"),
                    "class/d.txt": "", "tests.zip": zipped(TESTS), "open/1.in": "1 1\n"})
        self.pin("test", "test large.py", "test class --tests tests.zip --stop-early --flags=-DX",
                 "test large.py sum.py --checker checker.py --only 2 --time-limit 300", "test sum.py --tests open")

    def test_judge(self):
        self.write({**PROBLEM_SET, "p.zip": zipped(PACKAGE), **{f"p/{name}": text for name, text in PACKAGE.items()}})
        self.pin("judge", "judge testdata/sum p", "judge p.zip --run-all", "judge testdata/sum --only samples",
                 "test large.py --problem p", "test large.py --problem testdata/sum --with-tests tests")

    def test_stress(self):
        self.write(PROBLEM_SET)
        budget = ["--seed", "1", "--iterations", "200"]
        self.pin("stress", ["stress", "large.py", "sum.py", "--ref", "sum.py", "--spec", "a:1..9 b:1..9", *budget],
                 ["stress", "large.py", "--ref", "sum.py", "--gen", "generators/sum/gen.py", *budget],
                 ["stress", "large.py", "--problem", "testdata/sum", "--keep", *budget],
                 ["stress", "sum.py", "--ref", "checker.py", "--spec", "a:1..9 b:1..9", *budget])

    def test_bench_and_history(self):
        with closing(sqlite3.connect(self.folder / "old.db")) as connection:
            connection.executescript(Path(__file__).with_name("history_format_1.sql").read_text("utf-8"))
        self.pin("bench", "bench sum.py", "bench sum.py large.py", "history --history old.db", "history")

    def test_small_commands(self):
        self.write({**PROBLEM_SET, "bad.in": "1 20\n"})
        self.pin("small_commands", "compare tests/1.ans tests/2.ans", "compare tests/1.ans tests/1.ans",
                 "compare tests/1.ans tests/2.ans --checker checker.py", "gen testdata/sum --out made",
                 "validate made bad.in --problem testdata/sum", "validate bad.in --spec a:1..9", "new other")

    def test_errors(self):
        self.write({**PROBLEM_SET, "testdata/bad/problem.yaml": "limit: 1\n", "generators/sum/gen.py": "exit(4)",
                    "empty.zip": zipped({"problem.yaml": "limits: [\n", "data/secret/1.in": ""})})
        self.pin("errors", "judge", "judge empty.zip", "test missing.py", "test sum.py --only 9",
                 "stress sum.py --keep",
                 "test sum.py --time-limit soon", "test sum.py --jbos 2", "bench sum.py --baseline none",
                 "gen --spec n:9..", "validate tests")


class Seeds(GavelTest):
    def test_a_spec_and_a_seed_give_the_bytes_that_they_always_have(self):
        for spec, wanted in json.loads((GOLDEN / "seeds.json").read_text("utf-8")).items():
            with self.subTest(spec):
                self.assertEqual(self.digest_of(spec), wanted)

    def digest_of(self, spec):
        digest = hashlib.sha256()
        for size in ("small", "random", "max"):
            self.gavel("gen", "--spec", spec, "--size", size, "--seed", 7, "--count", 25, "--out", size, status=0)
            for number in range(1, 26):
                digest.update((self.folder / size / f"{number}.in").read_bytes())
        return digest.hexdigest()[:16]

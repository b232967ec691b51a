"""Library Checker problems."""

import hashlib
import json

from support import SUM_C, SUM_PY, GavelTest

FOLDER = "library/math/sum"
INFO = """timelimit = 3.0
[[tests]]
name = "example.in"
number = 1
[[tests]]
name = "steps.cpp"
number = 2
[params]
LARGEST = 5_000_000_000
HALVES = 1.0
WORD = "ab"
"""
GENERATOR = r"""
#include <stdio.h>
#include "step.h"
#include "../params.h"
static_assert(__cplusplus == 201703L && HALVES / 2 > 0 && sizeof WORD == 3);
int main(int, char** argv) { printf("%lld %d\n", LARGEST, STEP * (argv[1][0] - '0')); }
"""
FILES = {"example_00.in": "1 2\n", "example_00.out": "3\n", "steps_00.in": "5000000000 0\n",
         "steps_00.out": "5000000000\n", "steps_01.in": "5000000000 7\n", "steps_01.out": "5000000007\n"}
WRONG_THEN_CRASH = "a, b = map(int, input().split())\nprint(0 if b == 2 else a + b if b else 1 / 0)\n"


class LibraryCheckerTest(GavelTest):
    def problem(self, solutions="", hashed=FILES, files=None):
        hashes = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in hashed.items()}
        files = {"info.toml": "checker = 'check.py'\nverifier = 'verify.py'\n" + INFO + solutions,
                 "check.py": "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())\n",
                 "verify.py": "assert len(input().split()) == 2\n", "gen/example_00.in": "1 2\n",
                 "gen/steps.cpp": GENERATOR, "sol/correct.cpp": SUM_C, "hash.json": json.dumps(hashes, indent=1),
                 **(files or {})}
        self.write({"library/common/step.h": "#define STEP 7\n",
                    **{f"{FOLDER}/{name}": text for name, text in files.items()}})

    def test_tests_are_generated_with_the_parameters_and_match_their_hashes(self):
        self.problem()
        run = self.gavel("judge", "library", status=0)
        self.assertEqual([test["name"] for test in run.solution["tests"]], ["example_00", "steps_00", "steps_01"])
        self.assertEqual(run.report["problems"][0]["limits"]["memory_mib"], 1024)
        self.assertFalse((self.folder / FOLDER / "params.h").exists())

    def test_promises_cover_every_test(self):
        for keys, text, status in [("expect = 'RE'\nallow_wa = true", WRONG_THEN_CRASH, 0),
                                   ("expect = 'WA'", WRONG_THEN_CRASH, 1), ("allow_tle = true", SUM_PY, 0),
                                   ("expect = 'TLE'", SUM_PY, 1), ("", WRONG_THEN_CRASH, 1)]:
            with self.subTest(keys):
                self.problem(f"[[solutions]]\nname = 'other.py'\n{keys}\n", files={"sol/other.py": text})
                self.gavel("judge", FOLDER, status=status)

    def test_a_function_is_built_with_the_grader(self):
        self.problem("[[solutions]]\nname = 'add.cpp'\nfunction = true\n", files={
            "sol/add.cpp": "long add(long a, long b) { return a + b; }\n", "grader/add.hpp": "long add(long, long);\n",
            "grader/grader.cpp": '#include "add.hpp"\n' + SUM_C.replace("a + b", "add(a, b)")})
        self.assertEqual(self.gavel("judge", FOLDER, status=0).verdicts, {"correct.cpp": "AC", "add.cpp": "AC"})

    def test_a_users_source_may_include_common_headers(self):
        self.problem()
        self.gavel("test", self.write_file("mine.c", "#include <step.h>\n" + SUM_C), "--problem", FOLDER, status=0)

    def test_a_wrong_hash_is_named(self):
        for name, word in [("steps_01.in", "input"), ("steps_01.out", "answer")]:
            with self.subTest(name):
                self.problem(hashed={**FILES, name: "other"})
                self.assert_refused(["judge", FOLDER], "steps_01", word)

    def test_names_on_one_side_only_are_faults(self):
        self.problem(hashed={name.replace("steps_01.out", "gone_00.in"): text for name, text in FILES.items()})
        run = self.assert_refused(["judge", FOLDER], "gone_00.in", file=f"{FOLDER}/hash.json", line=7)
        self.assertIn("steps_01.out", run.diagnostics("error")[1]["message"])

    def test_all_faults_are_listed_at_once(self):
        self.problem("[[solutions]]\nname = 'correct.cpp'\nexpect = 'CE'\n")
        for name in ("check.py", "gen/steps.cpp"):
            (self.folder / FOLDER / name).unlink()
        errors = self.gavel("judge", FOLDER, status=2).diagnostics("error")
        self.assertEqual([error["line"] for error in errors], [1, 8, 16], errors)

    def test_broken_toml_is_refused_at_its_line(self):
        self.problem(files={"info.toml": "timelimit = 1\n[[tests\n"})
        self.assert_refused(["judge", FOLDER], "not TOML", file=f"{FOLDER}/info.toml", line=2)

"""Baselines from git, `verify`, `bisect` and profiles. Counted instructions decide, so no case depends on a clock."""

import csv
import shutil
import subprocess

from support import SUM_C, SUM_PY, SUM_TESTS, GavelTest, c_program

COUNTED = ("--metric", "instructions")
USES_HEADER = c_program('work(); printf("%ld\\n", a + b);', '#include "lib/work.h"')


def header(steps, note=""):
    return (f"// {note}\nstatic inline void work(void) {{\n"
            f"    for (volatile long i = 0; i < {steps}; i++) {{}}\n}}\n")


class InRepository(GavelTest):
    def setUp(self):
        super().setUp()
        self.env.update(GIT_CONFIG_GLOBAL="/dev/null", GIT_CONFIG_SYSTEM="/dev/null")
        self.git("init", "-qb", "main")

    def git(self, *words, folder="."):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c",
                   "protocol.file.allow=always", *map(str, words)]
        return subprocess.run(command, cwd=self.folder / folder, env=self.env, check=True, capture_output=True,
                              text=True).stdout.strip()

    def commit(self, files, folder="."):
        self.write(files)
        self.git("add", "-A", folder=folder)
        self.git("commit", "-qm", "change", folder=folder)
        return self.git("rev-parse", "HEAD", folder=folder)

    def against_head(self, source, *options, status):
        run = self.gavel("bench", source, "--tests", "tests", "--baseline", "git:HEAD", *options, status=status)
        (comparison,) = run.report["bench"]["comparisons"]
        return comparison, run


class Baselines(InRepository):
    def test_a_submodule_is_as_the_commit_had_it(self):
        self.git("init", "-q", "../origin")
        self.commit({"../origin/work.h": header(200000)}, "../origin")
        self.git("submodule", "add", self.private / "origin", "lib")
        self.commit({**SUM_TESTS, "a.c": USES_HEADER})
        self.commit({"lib/work.h": header(600000)}, "lib")
        self.assertAlmostEqual(self.against_head("a.c", *COUNTED, status=1)[0]["ratio"], 3, delta=0.3)

    def test_a_renamed_source_is_found_behind_a_linked_folder_from_a_hook(self):
        (self.folder / "lib").symlink_to("real")
        self.commit({**SUM_TESTS, "old.c": USES_HEADER, "real/work.h": header(200000)})
        self.git("mv", "old.c", "new.c")
        self.write({"real/work.h": header(600000)})
        self.env.update(GIT_DIR=".git", GIT_INDEX_FILE=".git/index")
        self.assertEqual(self.against_head("new.c", *COUNTED, status=1)[0]["result"], "slower")

    def test_identical_inputs_are_not_timed_and_an_untracked_header_is_named(self):
        self.commit({**SUM_TESTS, "a.c": USES_HEADER, ".gitignore": "lib\n", "lib/work.h": header(5)})
        comparison, run = self.against_head("a.c", status=0)
        self.assertEqual([comparison[key] for key in ("result", "ratio", "interval", "pairs")], ["same", 1, [1, 1], 0])
        self.assertEqual([each["file"] for each in run.diagnostics("warning")], ["lib/work.h"])

    def test_one_slow_test_among_many_is_a_slowdown_in_every_report(self):
        loop = 'for (volatile long i = 0; i < (a == 1 ? {} : 9000000); i++) {{}} printf("%ld\\n", a + b);'
        self.commit({**SUM_TESTS, "tests/2.in": "2 2\n", "tests/2.ans": "4\n", "a.c": c_program(loop.format(50000))})
        self.write({"a.c": c_program(loop.format(150000))})
        comparison, _ = self.against_head("a.c", *COUNTED, "--csv", "r.csv", "--markdown", "r.md", status=1)
        self.assertEqual((comparison["result"], comparison["ratio"] < 1.03), ("slower", True))
        with open(self.folder / "r.csv", encoding="utf-8-sig") as file:
            row = next(row for row in csv.DictReader(file) if row["path"] == "a.c")
        self.assertEqual((row["result"], row["as_expected"]), ("slower", "false"))
        self.assertIn("slower", (self.folder / "r.md").read_text())

    def test_an_option_that_would_be_ignored_is_an_error(self):
        self.write({**SUM_TESTS, "a.c": SUM_C})
        self.assert_refused(["bench", "a.c", "--save", "x", *COUNTED], "--metric")
        self.assert_refused(["bench", "--problem", "first", "--problem", "second"], "--problem")

    def test_a_name_stays_text_in_markdown(self):
        self.write({**SUM_TESTS, "<b>[x](y)|@all.c": SUM_C})
        self.gavel("test", "<b>[x](y)|@all.c", "--markdown", "r.md", status=0)
        (row,) = [line for line in (self.folder / "r.md").read_text().splitlines() if "all" in line]
        self.assertIn(r"| <code>&lt;b&gt;\[x\]\(y\)\|\@all.c</code> |", row)


class Verify(InRepository):
    def setUp(self):
        super().setUp()
        problem = '#define PROBLEM "https://judge.example/problem/{}"\n'
        self.write({"../problems/math/sum/1.in": "1 2\n", "../problems/math/sum/1.out": "3\n"})
        self.commit({
            "lib/work.h": header(200000),
            "lib/add.py": "def add(words):\n    return sum(map(int, words))\n",
            "test/header.c": problem.format("sum") + USES_HEADER,
            "test/module.py": "# verification-helper: PROBLEM https://judge.example/show.jsp?id=sum\n"
                              "from lib.add import add\nprint(add(input().split()))\n",
            "test/alone.c": "// competitive-verifier: STANDALONE\nint main(void) { return 0; }\n",
            "test/ignored.c": problem.format("sum") + "#define IGNORE\nnot C at all",
            "test/helper.c": SUM_C,
        })

    def statuses(self, *options, status):
        run = self.gavel("verify", "--problems", "../problems", *options, status=status)
        return {each["path"].removeprefix("test/"): each["status"] for each in run.report["verify"]["programs"]}

    def test_each_tagged_program_is_judged_on_its_problem(self):
        self.assertEqual(self.statuses(status=0),
                         {"header.c": "AC", "module.py": "AC", "alone.c": "AC", "ignored.c": "IGNORED"})

    def test_since_chooses_the_programs_that_a_change_reaches(self):
        self.write({"lib/add.py": "def add(words):\n    return 0\n"})
        self.assertEqual(self.statuses("--since", "HEAD", status=1),
                         {"header.c": "UNCHANGED", "module.py": "WA", "alone.c": "UNCHANGED", "ignored.c": "IGNORED"})

    def test_a_baseline_times_only_the_changed_programs_that_it_has(self):
        self.write({"lib/work.h": header(400000),
                    "test/new.py": "# competitive-verifier: PROBLEM https://judge.example/sum\n" + SUM_PY})
        run = self.gavel("verify", "--problems", "../problems", "--baseline", "git:HEAD", *COUNTED, status=1)
        self.assertEqual([(each["candidate"], each["result"]) for each in run.report["bench"]["comparisons"]],
                         [("test/header.c", "slower")])

    def test_a_file_that_is_yet_to_be_added_is_a_change(self):
        self.write({"lib/__init__.py": "raise SystemExit(1)\n"})
        self.assertEqual(self.statuses("--since", "HEAD", status=1)["module.py"], "RE")

    def test_the_baseline_has_the_flags_of_its_own_time(self):
        config = '[[languages.cpp.environments]]\nCXXFLAGS = ["-DSTEPS={}"]\n'
        source = ('#define PROBLEM "https://judge.example/sum"\n#include <cstdio>\n'
                  'int main() { for (volatile long i = 0; i < STEPS; i = i + 1) {} std::puts("3"); }\n')
        self.commit({"config.toml": config.format(1000000), "test/steps.cpp": source})
        self.write({"config.toml": config.format(2000000)})
        run = self.gavel("verify", "test/steps.cpp", "--problems", "../problems", "--baseline", "git:HEAD", *COUNTED,
                         status=1)
        self.assertEqual(run.report["bench"]["comparisons"][0]["result"], "slower")

    def test_bisect_builds_a_test_program_as_verify_does(self):
        good, culprit = self.git("rev-parse", "HEAD"), self.commit({"lib/work.h": header(400000)})
        run = self.gavel("bisect", "test/header.c", "--good", good, "--tests", "../problems/math/sum", *COUNTED,
                         status=1)
        self.assertIn(culprit, str(run.report["bisect"]))

    def test_a_missing_problem_is_an_error_unless_allowed(self):
        shutil.rmtree(self.private / "problems/math")
        self.assertEqual(self.statuses(status=2)["header.c"], "MISSING")
        self.assertEqual(self.statuses("--allow-missing", status=0)["alone.c"], "AC")

    def test_the_verifiers_flags_and_tolerance_apply(self):
        self.write({".verify-helper/config.toml": '[[languages.cpp.environments]]\nCXX = "g++"\n'
                                                  'CXXFLAGS = ["-DSUM=3.001"]\n',
                    "test/near.cpp": '#define PROBLEM "https://judge.example/sum"\n#define ERROR 1e-2\n'
                                     '#include <cstdio>\nint main() { std::printf("%f\\n", SUM); }\n'})
        self.assertEqual(self.statuses("test/near.cpp", status=0), {"near.cpp": "AC"})


class Bisect(InRepository):
    def setUp(self):
        super().setUp()
        self.good = self.commit({**SUM_TESTS, "a.c": USES_HEADER, "lib/work.h": header(200000)})

    def bisect(self, status):
        return self.gavel("bisect", "a.c", "--good", self.good, *COUNTED, status=status).report["bisect"]

    def test_it_names_the_slow_commit_and_leaves_the_work_tree_alone(self):
        self.commit({"lib/work.h": header(200000, "a comment")})
        self.assertEqual(self.bisect(0)["commits"], [])
        culprit = self.commit({"lib/work.h": header(260000)})
        self.commit({"notes.txt": "unrelated"})
        self.commit({"lib/work.h": header(260000, "a comment")})
        self.write({"lib/work.h": "unfinished"})
        found = self.bisect(1)
        self.assertEqual((found["commits"], found["reason"]), ([culprit], "slower"))
        self.assertAlmostEqual(found["ratio"], 1.3, delta=0.05)
        self.assertEqual(self.git("status", "--short"), "M lib/work.h")

    def test_commits_that_do_not_build_stay_suspects(self):
        broken = self.commit({"a.c": "broken"})
        wrong = self.commit({"a.c": USES_HEADER.replace("a + b", "a - b")})
        found = self.bisect(1)
        self.assertEqual((found["commits"], found["reason"]), ([broken, wrong], "WA"))

    def test_it_looks_inside_a_merged_branch(self):
        self.git("checkout", "-qb", "side")
        culprit = self.commit({"lib/work.h": header(400000)})
        self.commit({"lib/work.h": header(400000, "a comment")})
        self.git("checkout", "-q", "main")
        self.commit({"notes.txt": "unrelated"})
        self.git("merge", "-qm", "merge", "side")
        self.assertEqual(self.bisect(1)["commits"], [culprit])

    def test_over_saves_each_commit_that_changes_the_program_once(self):
        self.commit({"notes.txt": "unrelated"})
        changed = self.commit({"lib/work.h": header(200001)})
        for _ in range(2):
            self.gavel("bench", "a.c", "--over", f"{self.good}..HEAD", "--seconds", "200ms", status=0)
        self.assertEqual([each["commit"] for each in self.gavel("history", status=0).report["history"]],
                         [self.good, changed])
        self.assert_refused(["bench", "a.c", "--over", f"HEAD..{self.good}"], "ends before it starts")


class Profiles(InRepository):
    def test_an_inlined_function_is_named_with_its_file_and_line(self):
        self.commit({**SUM_TESTS, "a.c": USES_HEADER, "lib/work.h": header(200000)})
        self.write({"lib/work.h": header(600000)})
        first = self.against_head("a.c", *COUNTED, "--profile", status=1)[0]["functions"][0]
        self.assertEqual((first["name"], first["file"], first["line"]), ("work", "lib/work.h", 3))
        self.assertAlmostEqual(first["candidate"] / first["baseline"], 3, delta=0.01)

    def test_one_python_source_shows_where_its_time_goes(self):
        self.write({**SUM_TESTS, "a.py": "from slow import spin\nspin()\n" + SUM_PY,
                    "slow.py": "def spin():\n    for _ in range(5000000):\n        pass\n"})
        run = self.gavel("bench", "a.py", "--profile", "--seconds", "200ms", status=0)
        first = run.report["bench"]["measurements"][0]["functions"][0]
        self.assertEqual((first["name"], first["file"]), ("spin", "slow.py"))

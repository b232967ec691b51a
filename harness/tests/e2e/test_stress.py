"""Searching for and shrinking failing inputs, and the commands that make and check inputs."""

import contextlib
import os
import re
import signal
from pathlib import Path

from support import PRINT_SUM, ROOT, SUM_C, SUM_PY, GavelTest, c_program, descendants, processes_below

PAIRS = "import random, sys\nrandom.seed(sys.argv[1])\nprint(random.randint(1, 999), random.randint(1, 999))\n"
WRONG_ABOVE_500 = c_program(r'printf("%ld\n", a + b + (a > 500 && b > 20));')


class StressTest(GavelTest):
    def setUp(self):
        super().setUp()
        self.write({"ref.c": SUM_C, "wrong.c": WRONG_ABOVE_500, "pairs.py": PAIRS})

    def stress(self, source, *options, status, ref="ref.c"):
        return self.gavel("stress", source, *(["--ref", ref] if ref else []), "--seed", 5, *options, status=status)

    def found(self, run, verdict="WA"):
        (failure,) = run.report["stress"]["failures"]
        self.assertEqual(failure["verdict"], verdict, run)
        return (self.folder / failure["input_file"]).read_text()

    def warnings(self, run):
        return " ".join(each["message"] for each in run.diagnostics("warning"))


class Finding(StressTest):
    def test_a_failure_is_shrunk_saved_and_replayed(self):
        run = self.stress("wrong.c", "--spec", "a:1..1e9 b:1..1e9", status=1)
        self.assertEqual(self.found(run), "501 21\n")
        self.assertEqual(self.gavel("test", "wrong.c", "ref.c", "--tests", ".gavel/failures").verdicts,
                         {"wrong.c": "WA", "ref.c": "AC"})

    def test_a_validator_allows_shrinking_a_generators_output(self):
        self.write({"legal.c": c_program("return a >= 1 && b >= 100 ? 42 : 1;"),
                    "pairs.py": PAIRS.replace("randint(1,", "randint(100,")})
        self.assertEqual(self.found(self.stress("wrong.c", "--gen", "pairs.py", "--validator", "legal.c", status=1)),
                         "501 100\n")

    def test_a_python_validators_exit_status_survives_its_fork_server(self):
        self.write({"legal.py": "a, b = map(int, input().split())\nexit(42 if a >= 1 and b >= 100 else 43)\n",
                    "pairs.py": PAIRS.replace("randint(1,", "randint(100,")})
        self.assertEqual(self.found(self.stress("wrong.c", "--gen", "pairs.py", "--validator", "legal.py", status=1)),
                         "501 100\n")

    def test_a_packages_validator_keeps_its_arguments_and_its_exit_codes(self):
        legal = "import sys\na, b = map(int, input().split())\nexit(42 if a >= 1 and b >= int(sys.argv[1]) else 0)\n"
        self.write({"p/problem.yaml": "", "p/.timelimit": "20\n", "p/input_validators/legal.py": legal,
                    "p/data/secret/testdata.yaml": "input_validator_flags: '100'\n",
                    "p/data/secret/1.in": "1 100\n", "p/data/secret/1.ans": "101\n",
                    "p/submissions/accepted/sum.c": SUM_C, "pairs.py": PAIRS.replace("randint(1,", "randint(100,")})
        self.assertEqual(self.found(self.stress("wrong.c", "--gen", "pairs.py", "--problem", "p", status=1)),
                         "501 100\n")

    def test_the_number_of_jobs_does_not_change_the_failure(self):
        found = {self.found(self.stress("wrong.c", "--gen", "pairs.py", "-j", jobs, status=1)) for jobs in (1, 3)}
        self.assertEqual(len(found), 1)

    def test_a_small_space_is_exhausted_in_each_tier(self):
        self.write({"sum.py": SUM_PY})
        for tier in [*self.working_tiers(), "none"]:
            stress = self.stress("sum.py", "--spec", "a:1..9 b:a..9", "--isolation", tier, status=0).report["stress"]
            self.assertEqual((stress["exhausted"], stress["distinct_inputs"]), (True, 45))

    def test_a_crash_is_found_without_a_reference(self):
        self.write({"crash.c": c_program("return a == 3 && b > 7;")})
        self.assertEqual(self.found(self.stress("crash.c", "--spec", "a:1..9 b:1..9", ref=None, status=1), "RE"),
                         "3 8\n")

    def test_a_program_that_fails_only_as_a_fork_server_passes(self):
        self.write({"odd.py": "import sys\nassert sys._getframe().f_back is None\n" + SUM_PY})
        self.assertTrue(self.stress("odd.py", "--spec", "a:1..4 b:1..4", status=0).report["stress"]["exhausted"])

    def test_a_failure_that_comes_only_once_is_not_blamed_on_the_fork_server(self):
        # The flag is made before the server forks, and is shared by its forks.
        once = ("#include <sys/mman.h>\nchar* seen;\n"
                "__attribute__((constructor(100))) void share(void) { seen = mmap(0, 1, 3, 33, -1, 0); }")
        self.write({"once.c": c_program(r'printf("%ld\n", a + b + (a == 2 && b == 2 && ++*seen < 2 && seen[1]));'
                                        "seen[1] = 1;", once)})
        run = self.stress("once.c", "--spec", "a:1..3 b:1..3", "-j", 1, status=1)
        self.assertEqual(self.found(run), "2 2\n")
        self.assertIn("does not fail every time", run.report["stress"]["failures"][0]["message"])

    def test_a_solution_that_needs_a_process_fails_as_it_would_in_a_test(self):
        self.write({"spawn.c": c_program('if (system("true")) abort();' + PRINT_SUM),
                    "spawn.py": "import subprocess\nsubprocess.run('true')\n" + SUM_PY,
                    "pause.c": c_program(PRINT_SUM + '(void)!system("true");')})
        for source in ("spawn.c", "spawn.py"):
            self.assertEqual(self.found(self.stress(source, "--spec", "a:1..3 b:1..3", status=1), "RE"), "1 1\n")
        self.assertTrue(self.stress("pause.c", "--spec", "a:1..3 b:1..3", status=0).report["stress"]["exhausted"])

    def test_a_validator_that_hangs_on_a_candidate_does_not_stop_the_shrinking(self):
        self.write({"legal.c": c_program("").replace("return 9;", "for (volatile int i = 0;; i = 0) {}")
                    .replace("\n    \n", "\n    return a < 1 || b < 1;\n")})
        self.assertEqual(self.found(self.stress("wrong.c", "--gen", "pairs.py", "--validator", "legal.c", status=1)),
                         "501 21\n")

    def test_an_interruption_while_shrinking_keeps_the_failure(self):
        self.write({"gen.py": "print(900, 900)", "legal.py": "import os\nif input() != '900 900':\n"
                    "    os.execv('/bin/sleep', ['sleep', '99'])\n"})
        process = self.start("stress", "wrong.c", "--ref", "ref.c", "--gen", "gen.py", "--validator", "legal.py")
        self.wait_until(lambda: "sleep" in processes_below(process.pid), "a smaller input is tried")
        process.send_signal(signal.SIGINT)
        self.assertEqual(self.found(self.finish(process, 130)), "900 900\n")

    def test_a_fork_that_is_killed_while_it_waits_blames_nobody(self):
        self.write({"slow.py": "import time\ntime.sleep(0.02)\n" + SUM_PY})
        process = self.start("stress", "slow.py", "--ref", "ref.c", "--gen", "pairs.py", "--iterations", 40, "-j", 1)
        killed = set()

        def kill_a_generators_fork():
            for server in descendants(process.pid):
                with contextlib.suppress(OSError):
                    # Only the generator has an argument, its seed.
                    if re.search(rb"fork_server\.py\0\d", Path(f"/proc/{server}/cmdline").read_bytes()):
                        for fork in descendants(server):
                            os.kill(fork, signal.SIGKILL)
                            killed.add(fork)
            return killed or process.poll() is not None

        self.wait_until(kill_a_generators_fork, "a fork is killed")
        self.finish(process, 0)
        self.assertTrue(killed)

    def test_the_bundled_faults_are_reduced(self):
        def reduced(problem, source):
            return self.found(self.stress(ROOT / "solutions" / problem / source, "--problem",
                                          ROOT / "testdata" / problem, ref=None, status=1))

        self.assertEqual(reduced("a-to-b", "wrong_answer/greedy_unrounded.js"), "1 11\n")
        self.assertRegex(reduced("prime-path", "rejected/bfs_unshifted_start.cpp"), r"\A1\n\d{4} \d{4}\n\Z")

    def test_a_failure_can_be_kept_among_the_regressions(self):
        self.write({"testdata/sum/problem.yaml": "input: a:1..999 b:1..999\ngenerate: [{name: big, size: max}]\n",
                    "solutions/sum/accepted/sum.c": SUM_C})
        self.stress("wrong.c", "--problem", "testdata/sum", "--keep", ref=None, status=1)
        run = self.gavel("test", "wrong.c", "--problem", "testdata/sum", "--only", "regressions", status=1)
        self.assertEqual(run.test_verdicts, ["WA"])


class Doubts(StressTest):
    def test_a_generator_that_ignores_its_seed_is_named(self):
        self.write({"same.py": "print(1, 2)\n"})
        self.assertIn("ignores its seed", self.warnings(self.stress("ref.c", "--gen", "same.py", status=0)))

    def test_answers_that_are_all_alike_draw_a_warning(self):
        self.write({"no.c": c_program('puts("no");')})
        run = self.stress("no.c", "--gen", "pairs.py", "--iterations", 80, ref="no.c", status=0)
        self.assertIn("same answer", self.warnings(run))

    def test_the_search_stays_below_what_the_reference_can_do(self):
        self.write({"count.py": "print(input())\n",
                    "slow.py": "n = int(input())\nwhile n > 2000: pass\nprint(n)\n"})
        run = self.stress("count.py", "--spec", "n:1..4000; a[n]:1..9", "--iterations", 150, ref="slow.py", status=0)
        self.assertIn("too slow", self.warnings(run))
        self.assertEqual(run.report["stress"]["iterations"], 150)

    def test_a_failing_reference_is_an_error_and_its_input_is_saved(self):
        self.write({"bad.c": c_program("return a == 2;")})
        run = self.assert_refused(["stress", "bad.c", "--ref", "bad.c", "--spec", "a:1..3 b:7..7"], file="bad.c")
        self.assertEqual(run.report["stress"]["failures"], [])
        self.assertEqual([path.read_text() for path in self.folder.glob(".gavel/failures/.faults/*.in")], ["2 7\n"])


class Inputs(GavelTest):
    def test_generated_inputs_validate_and_a_spoilt_one_does_not(self):
        spec = "n:2..30; tree(n)"
        self.gavel("gen", "--spec", spec, "--count", 20, "--out", "made", status=0)
        self.assertEqual(len(self.gavel("validate", "made", "--spec", spec, status=0).report["inputs"]), 20)
        self.write({"loop.in": "3\r\n1 2\r\n2 1\r\n"})
        (checked,) = self.gavel("validate", "loop.in", "--spec", spec, status=1).report["inputs"]
        self.assertEqual((checked["legal"], checked["line"]), (False, 3))

    def test_judge_names_the_line_of_a_test_that_breaks_the_spec(self):
        self.write({"testdata/sum/problem.yaml": "input: a:1..9 b:1..9\n", "solutions/sum/accepted/sum.c": SUM_C,
                    "testdata/sum/samples/1.in": "1 10\n"})
        self.assert_refused(["judge"], "not legal", file="testdata/sum/samples/1.in", line=1)


class Truthfulness(StressTest):
    def test_a_seed_from_an_address_varies_from_try_to_try(self):
        self.write({"heap.c": c_program("srand((long)malloc(8) >> 12); a += rand() % 5 == 0;" + PRINT_SUM),
                    "heap.py": "import random\nrandom.seed(id(object()) >> 16)\n"
                               "print(sum(map(int, input().split())) + (random.random() < .4))\n"})
        for source in ("heap.c", "heap.c", "heap.c", "heap.py"):
            self.found(self.stress(source, "--spec", "a:1..1e9 b:1..1e9", "--iterations", 20000, status=1))

    def test_a_reference_that_changes_its_mind_is_not_the_solutions_fault(self):
        self.write({"moody.c": c_program("if (a == 2 && b == 2 && !access(MARK, F_OK) && !unlink(MARK)) a++;"
                                         + PRINT_SUM, f'#define MARK "{self.write_file("mark", "")}"')})
        run = self.stress("ref.c", "--spec", "a:1..3 b:1..3", "--isolation", "none", ref="moody.c", status=2)
        self.assertIn("two different answers", run.diagnostics("error")[0]["message"])
        self.assertEqual(run.report["stress"]["failures"], [])

    def test_a_reference_whose_thread_crashes_is_at_fault(self):
        self.write({"deep.py": "import threading\nthreading.Thread(target=lambda: [][1]).start()\n"})
        run = self.stress("ref.c", "--spec", "a:1..3 b:1..3", ref="deep.py", status=2)
        self.assertIn("IndexError", run.diagnostics("error")[0]["message"])

    def test_a_generator_with_a_seed_of_its_own_is_pointed_out(self):
        self.write({"own.py": PAIRS.replace("random.seed(sys.argv[1])", "")})
        self.assertIn("same seed", self.warnings(self.stress("ref.c", "--gen", "own.py", "--iterations", 9, status=0)))
        self.assertEqual(self.warnings(self.stress("ref.c", "--gen", "pairs.py", "--iterations", 9, status=0)), "")

    def test_the_smallest_output_of_a_generator_does_not_depend_on_the_jobs(self):
        self.write({"slow.c": '#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n'
                              'int main(int n, char **v) { usleep(1000); '
                              'printf("%ld 21\\n", 3000000000 - atol(v[1])); }'})
        self.assertEqual(*[self.found(self.stress("wrong.c", "--gen", "slow.c", "-j", jobs, status=1))
                           for jobs in (1, 6)])

    def test_an_interrupted_search_keeps_its_counts_and_passes_nothing(self):
        nap = f'if (a > 3) {{ fclose(fopen("{self.folder}/far", "w")); sleep(50); }}'
        self.write({"nap.c": c_program(nap + PRINT_SUM)})
        gavel = self.start("stress", "nap.c", "--ref", "ref.c", "--spec", "a:1..9 b:1..1", "-j", 1, "--time-limit", 60,
                           "--isolation", "none", "--junit", "out.xml")
        self.wait_until((self.folder / "far").exists, "a large input is tried")
        gavel.send_signal(signal.SIGINT)
        self.assertIn(self.finish(gavel, 130).report["stress"]["iterations"], (1, 2, 3))
        self.assertIn("<skipped", (self.folder / "out.xml").read_text())

    def test_a_solution_cannot_import_the_reference(self):
        self.write({"brute.py": SUM_PY, "cheat.py": "import brute\n"})
        self.found(self.stress("cheat.py", "--spec", "a:1..3 b:1..3", ref="brute.py", status=1), "RE")

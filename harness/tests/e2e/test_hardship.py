"""On a machine that is short of something, gavel gives a clear error or the right verdict."""

import json
import subprocess

from support import GAVEL, PRINT_SUM, SUM_C, SUM_TESTS, GavelTest, c_program


class Hardship(GavelTest):
    def setUp(self):
        super().setUp()
        self.write({**SUM_TESTS, "a.c": SUM_C})
        self.env["GAVEL_CACHE"] = str(self.private / "cache")
        (self.private / "cache").mkdir()

    def judge_after(self, preparation, *wrapper, tier="auto"):
        script = f'{preparation}; exec "$0" test a.c --isolation {tier} -j 2 --json -'
        done = subprocess.run([*wrapper, "bash", "-ec", script, GAVEL], cwd=self.folder, env=self.env,
                              capture_output=True, text=True, timeout=120)
        self.assertIn(done.returncode, (0, 2), done.stderr)
        report = json.loads(done.stdout)
        verdicts = {each["verdict"] for problem in report["problems"] for each in problem["solutions"]}
        self.assertLessEqual(verdicts, {"AC", "JE"} if done.returncode else {"AC"}, done.stderr)
        return done

    def with_mounts(self, preparation, tier="auto"):
        if "namespaces" not in self.working_tiers():
            self.skipTest("mounting a small disk needs user namespaces")
        return self.judge_after(preparation, "unshare", "--map-root-user", "--mount", tier=tier)

    def test_few_descriptors(self):
        # UBSan needs a pipe to look at an object. Without one it reports sound objects, and says so.
        self.env["UBSAN_OPTIONS"] = "halt_on_error=0"
        for tier in self.working_tiers():
            runs = [self.judge_after(f"ulimit -n {limit}", tier=tier) for limit in (*range(6, 20), 64)]
            self.assertEqual({run.returncode for run in runs}, {0, 2})
            for run in runs:
                self.assertEqual(run.stderr.count("runtime error"), run.stderr.count("cannot be printed"), run.stderr)

    def test_a_full_cache(self):
        self.assertIn("No space left", self.with_mounts('mount -t tmpfs -o size=64k none "$GAVEL_CACHE"').stderr)

    def test_a_full_scratch_disk(self):
        # Too small for a static program, but with room for the 512 KiB that ThreadSanitizer keeps there.
        small_disk = 'export TMPDIR=$PWD/../tmp; mkdir "$TMPDIR"; mount -t tmpfs -o size=560k none "$TMPDIR"'
        done = self.with_mounts(small_disk, tier="none")
        self.assertIn("disk filled up", done.stderr)

    def test_an_output_file_that_the_disk_cannot_take_is_je(self):
        self.write({"problem.yaml": "output_file: sum.txt\n",
                    "a.c": c_program('freopen("sum.txt", "w", stdout); printf("%900000ld\\n", a + b);')})
        small_disk = 'export TMPDIR=$PWD/../tmp; mkdir -p "$TMPDIR"; mount -t tmpfs -o size=600k none "$TMPDIR"'
        for tier in {"landlock", "none"} & {"none", *self.working_tiers()}:
            self.assertEqual(self.judge_after(":", tier=tier).returncode, 0)
            self.assertIn("TMPDIR", self.with_mounts(small_disk, tier=tier).stderr)

    def test_tests_that_solutions_could_read_are_refused(self):
        self.write({"a.c": SUM_C})
        moved = "mount -t tmpfs none /usr/local/include; mv tests /usr/local/include; ln -s /usr/local/include/tests ."
        self.assertIn("solutions could read", self.with_mounts(moved).stderr)

    def test_a_read_only_cache(self):
        self.assertIn("GAVEL_CACHE", self.with_mounts('mount -t tmpfs -o ro none "$GAVEL_CACHE"').stderr)

    def test_a_report_never_replaces_a_source_or_a_test(self):
        self.write({"tests/input2.txt": "1 1\n", "tests/output2.txt": "2\n", "result.out": "an old report"})
        self.gavel("test", "a.c", "--json", "result.out", report=False, status=0)
        for words in (["--json", "a.c"], ["a.c", "--html", "a.c"], ["a.c", "--csv", "tests/1.ans"],
                      ["a.c", "--json", "tests/input2.txt"], ["a.c", "--json", "tests/output2.txt"]):
            self.assertIn("refusing to replace", self.gavel("test", *words, report=False, status=2).stderr)
        self.assertEqual([(self.folder / name).read_text() for name in ("a.c", "tests/1.ans")], [SUM_C, "3\n"])

    def test_a_soft_limit_of_the_shell_does_not_reach_a_solution(self):
        self.write({"a.c": c_program("struct rlimit cpu; getrlimit(RLIMIT_CPU, &cpu); if (cpu.rlim_cur == 100) abort();"
                                     + PRINT_SUM, "#include <sys/resource.h>")})
        self.assertEqual(self.judge_after("ulimit -St 100").returncode, 0)

    def test_a_hard_limit_of_the_shell_draws_a_warning(self):
        self.assertIn("ulimit -Ht", self.judge_after("ulimit -t 100").stderr)

    def test_a_limit_on_file_sizes(self):
        self.judge_after(":")
        self.assertEqual(self.judge_after("ulimit -f 100").returncode, 2)

    def test_no_namespaces_means_landlock_even_if_they_worked_before(self):
        if "landlock" not in self.working_tiers():
            self.skipTest("this machine has no Landlock")
        self.with_mounts(":")
        done = self.with_mounts("echo 0 > /proc/sys/user/max_user_namespaces")
        self.assertEqual((done.returncode, json.loads(done.stdout)["isolation"]), (0, "landlock"))
        self.assertIn("weaker isolation", done.stderr)

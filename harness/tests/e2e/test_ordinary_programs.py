"""Habits that contest sites accept, and failures whose message must hold the cause."""

import csv
import os
import shutil
import signal
import subprocess
import time

from support import EVERY_LANGUAGE, PRINT_SUM, SUM_C, SUM_PY, SUM_TESTS, GavelTest, c_program, descendants, java
from support import processes_below


class ProgramTest(GavelTest):
    def setUp(self):
        super().setUp()
        self.write(SUM_TESTS)

    def judge(self, files, *options):
        """Judges the first file, or all that lie directly in the folder."""
        self.write(files)
        sources = [name for name in files if "/" not in name]
        return self.gavel("test", *sources, "--tests", "tests", "--time-limit", 20, *options)

    def assert_verdicts(self, run, *verdicts):
        self.assertEqual([solution["verdict"] for solution in run.solutions], list(verdicts), run)


class Flags(ProgramTest):
    SWITCHED = {
        "a.c": c_program("#ifdef ONLINE_JUDGE\n" + PRINT_SUM + "\n#endif\n"),
        "a.cpp": c_program("#ifdef ONLINE_JUDGE\n" + PRINT_SUM + "\n#endif\n"),
        "a.java": java('if (System.getProperty("ONLINE_JUDGE") != null) System.out.println(3);'),
        "a.py": "import os\nif 'ONLINE_JUDGE' in os.environ: print(3)\n",
        "a.js": "if (process.env.ONLINE_JUDGE) console.log(3);\n",
        **({"a.rs": 'fn main() { if cfg!(ONLINE_JUDGE) { println!("3"); } }',
            "a.cs": "class A { static void Main() {\n#if ONLINE_JUDGE\nSystem.Console.Write(3);\n#endif\n} }",
            "a.pas": "begin {$IFDEF ONLINE_JUDGE} write(3) {$ENDIF} end."} if EVERY_LANGUAGE else {})}

    def test_online_judge_is_defined_unless_a_flag_says_otherwise(self):
        self.assert_verdicts(self.judge(self.SWITCHED), *["AC"] * len(self.SWITCHED))
        self.assert_verdicts(self.judge(self.SWITCHED, "--flags=-U ONLINE_JUDGE"), *["WA"] * len(self.SWITCHED))

    def test_each_language_gets_only_its_own_flags(self):
        flags = "-std=c++17 -O3 -Wall -Werror -g -pthread -lm -D N=1 -Xlint:all --release 11 -C overflow-checks=on -Cr"
        self.assert_verdicts(self.judge(self.SWITCHED, f"--flags={flags}"), *["AC"] * len(self.SWITCHED))

    def test_a_flag_still_reaches_its_language(self):
        run = self.judge({"a.cpp": "consteval int f() { return 3; }\n" + SUM_C, "a.c": SUM_C,
                          "a.java": java("var three = 3; System.out.println(three);")},
                         "--flags=-std=c++14 --release 8")
        self.assert_verdicts(run, "CE", "AC", "CE")

    def test_a_flag_that_no_language_knows_is_not_dropped(self):
        self.assertIn("--nonsense", self.judge({"a.c": SUM_C}, "--flags=--nonsense").solution["message"])

    def test_a_library_is_found_in_every_way_that_gcc_offers(self):
        files = {"a.cpp": c_program("a = same(a);" + PRINT_SUM, '#include "ds/same.hpp"'),
                 "lib/ds/same.hpp": "inline long same(long x) { int unused; return x; }\n"}
        for flags in ("-isystemlib -Werror=unused-variable", "-iquote lib", "-idirafter lib"):
            self.assert_verdicts(self.judge(files, f"--flags={flags}"), "AC")
        for variable in ("CPATH", "CPLUS_INCLUDE_PATH"):
            self.env[variable] = f"/nowhere:{self.folder}/lib"
            self.assert_verdicts(self.judge(files), "AC")
            del self.env[variable]
        self.assert_verdicts(self.judge(files), "CE")
        files["a.cpp"] = c_program("a = same(a);" + PRINT_SUM)
        self.assert_verdicts(self.judge(files, "--flags=-include lib/ds/same.hpp"), "AC")

    def test_python_finds_the_user_site_and_pythonpath(self):
        self.env.update(PYTHONUSERBASE=str(self.private / "base"), PYTHONPATH=str(self.folder / "lib"))
        site = subprocess.check_output(["python3", "-m", "site", "--user-site"], env=self.env, text=True).strip()
        self.write({f"{site}/one.py": "N = 1", "lib/more/two.py": "N = 2"})
        self.assert_verdicts(self.judge({"a.py": "import one\nfrom more import two\nprint(one.N + two.N)"}), "AC")


class Running(ProgramTest):
    def in_each_tier(self, files, *verdicts, options=()):
        for tier in self.working_tiers():
            with self.subTest(tier):
                self.env["GAVEL_CACHE"] = str(self.private / tier)
                self.assert_verdicts(self.judge(files, "--isolation", tier, *options), *verdicts)

    def test_the_stack_limit_may_be_raised_but_memory_still_counts(self):
        raised = ("struct rlimit r; getrlimit(RLIMIT_STACK, &r); r.rlim_cur = r.rlim_max;"
                  "if (r.rlim_max < 1L << 30 || setrlimit(RLIMIT_STACK, &r)) return 1;")
        prelude = ("#include <sys/resource.h>\n"
                   "long deep(long n) { volatile char c[999]; c[0] = n; return deep(n + 1) + c[0]; }")
        self.in_each_tier({"a.c": c_program(raised + PRINT_SUM, prelude),
                           "b.c": c_program(raised + "deep(0);", prelude)}, "AC", "MLE", options=["--memory-limit", 64])

    def test_standard_output_may_be_opened_again(self):
        self.write({"tests/1.ans": "1\n" * 900_000 + "2\n3\n"})
        again = 'for (int i = 0; i < 900000; i++) puts("1"); fflush(stdout); freopen("/dev/stdout", "w", stdout);'
        self.in_each_tier({"a.c": c_program(again + 'puts("2 3");'),
                           "b.js": "for (const t of ['1\\n'.repeat(9e5), '2 ', '3']) fs.writeFileSync('/dev/fd/1', t);"
                                   .replace("fs.", "require('fs')."),
                           "c.c": c_program(again + 'for (;;) puts("2");')}, "AC", "AC", "OLE")

    def test_a_threads_crash_explains_a_wrong_output_and_spares_a_right_one(self):
        crash = "import threading\nthreading.Thread(target=lambda: {}[7]).start()\n"
        run = self.judge({"a.py": crash, "b.py": crash + SUM_PY,
                          "c.java": java("new Thread(() -> System.out.println(1 / args.length)).start();"),
                          "d.java": java("new Thread(() -> System.out.println(new long[1 << 28])).start();")})
        self.assert_verdicts(run, "RE", "AC", "RE", "MLE")
        self.assertIn("KeyError: 7", run.solutions[0]["message"])

    def test_memory_is_watched_after_the_main_thread_has_left(self):
        prelude = "#include <pthread.h>\nvoid *grow(void *p) { for (;;) *(volatile char *)malloc(4000) = 1; }"
        run = self.judge({"a.c": c_program("pthread_t t; pthread_create(&t, 0, grow, 0); pthread_exit(0);", prelude)},
                         "--memory-limit", 32)
        self.assert_verdicts(run, "MLE")

    def test_a_refused_process_is_named_only_when_the_run_fails(self):
        for tier in self.working_tiers():
            run = self.judge({"a.c": c_program("return fork() < 0;"), "b.c": c_program('system("true");' + PRINT_SUM),
                              "c.c": c_program("return 1;")}, "--isolation", tier)
            self.assert_verdicts(run, "RE", "AC", "RE")
            self.assertEqual(["start a process" in each["message"] for each in run.solutions], [True, False, False])

    def test_java_may_make_a_temporary_file(self):
        self.in_each_tier({"a.java": java('java.io.File.createTempFile("abc", ""); System.out.println(3);')}, "AC")

    def test_either_side_of_a_dialogue_may_close_its_output(self):
        self.write({"asks.py": "import os, sys\nos.write(1, b'1 2')\nos.close(1)\nos._exit(input() != '3')\n",
                    "waits.py": "import sys\nprint('1 2', flush=True)\nsys.exit(sys.stdin.read() != '3\\n')\n"})
        self.assert_verdicts(self.judge({"a.py": "print(sum(map(int, open(0).read().split())))"},
                                        "--interactor", "asks.py"), "AC")
        closes = "fclose(stdout); while (getchar() != EOF) {}"
        run = self.judge({"a.c": c_program(PRINT_SUM + closes), "b.c": c_program('puts("4"); fclose(stdout); pause();'),
                          "c.c": c_program(PRINT_SUM + closes + "abort();")}, "--interactor", "waits.py")
        self.assert_verdicts(run, "AC", "WA", "RE")

    def start_napping(self, *options):
        self.write({"a.c": c_program("for (int i = 0; i < 9; i++) usleep(50000);" + PRINT_SUM), "b.py": SUM_PY})
        gavel = self.start("test", "a.c", "b.py", "-j", 1, *options)
        self.wait_until(lambda: "program" in processes_below(gavel.pid), "the solution runs")
        return gavel

    def test_a_pause_of_the_machine_is_no_timeout(self):
        gavel = self.start_napping("--time-limit", 0.5)
        everything = [gavel.pid, *descendants(gavel.pid)]
        for number, seconds in ((signal.SIGSTOP, 2.5), (signal.SIGCONT, 0)):
            subprocess.run(["kill", f"-{number.value}", *map(str, everything)], capture_output=True)
            time.sleep(seconds)
        self.finish(gavel, 0)

    def test_deleting_the_cache_changes_no_verdict(self):
        self.env["GAVEL_CACHE"] = str(self.private / "cache")
        self.write({"tests/2.in": "1 1\n", "tests/2.ans": "2\n",
                    "check.py": "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())"})
        for tier in self.working_tiers():
            gavel = self.start_napping("--checker", "check.py", "--isolation", tier)
            shutil.rmtree(self.private / "cache", ignore_errors=True)
            self.finish(gavel, 0)

    def test_waiting_for_a_busy_core_is_no_timeout(self):
        core = min(os.sched_getaffinity(0))
        self.write({"a.c": c_program("while (clock() < CLOCKS_PER_SEC / 10) {}" + PRINT_SUM, "#include <time.h>")})
        self.gavel("test", "a.c", status=0)
        # Each has a session of its own, as the solution does, since the kernel may share the core among sessions.
        for _ in range(24):
            busy = subprocess.Popen(["taskset", "-c", str(core), "sh", "-c", "while :; do :; done"],
                                    start_new_session=True)
            self.addCleanup(busy.wait)
            self.addCleanup(busy.kill)
        before = os.sched_getaffinity(0)
        os.sched_setaffinity(0, {core})
        self.addCleanup(os.sched_setaffinity, 0, before)
        self.gavel("test", "a.c", "--time-limit", "200ms", status=0)


class Messages(ProgramTest):
    def assert_causes(self, verdict, cases):
        run = self.judge({name: text for name, (text, _) in cases.items()}, "--csv", "out.csv", "--flags=-Wall")
        self.assert_verdicts(run, *[verdict] * len(cases))
        with open(self.folder / "out.csv", encoding="utf-8-sig") as file:
            for row, solution, (_, cause) in zip(csv.DictReader(file), run.solutions, cases.values()):
                self.assertIn(cause, row["message"])
                self.assertIn(cause, solution["message"])
        return run

    def test_a_crash_is_given_with_its_cause(self):
        self.assert_causes("RE", {
            "a.cpp": ("#include <vector>\nint main() { return std::vector<int>().at(5); }", "out_of_range' what():"),
            "b.c": (c_program('fputs("debug\\n", stderr); assert(a > b);', "#include <assert.h>"), "`a > b' failed"),
            "c.py": ("try: int('x')\nexcept ValueError: [][0]", "IndexError: list index"),
            "d.py": ("raise SystemExit('no such city')", "no such city"),
            "e.js": ("null.x", "TypeError: Cannot read"),
            "f.java": (java("System.out.println(args[4]);"), "ArrayIndexOutOfBoundsException: Index 4"),
            **({"g.rs": ('fn main() { panic!("too deep"); }', "too deep"),
                "h.go": ("package main\nfunc main() { var m map[int]int; m[1] = 1 }", "nil map"),
                "i.cs": ("class A { static void Main() { int.Parse(\"x\"); } }", "FormatException"),
                "j.pas": ("var a: integer; begin read(a); write(1 div (a - 1)) end.", "Runtime error 200")}
               if EVERY_LANGUAGE else {})})

    def test_a_compile_error_is_given_with_its_cause(self):
        noise = "".join(f"void f{number}(void) {{ int unused; }}\n" for number in range(300))
        run = self.assert_causes("CE", {
            "a.c": (noise + "int g(void) { return misspelt; }\n" + noise.replace(" f", " h") + SUM_C, "misspelt"),
            "b.c": (noise[:800].rpartition("\n")[0] + "\nint main(void) { return mistyped; }", "mistyped"),
            "c.cpp": ("int absent(); int main() { return absent(); }", "undefined reference"),
            "error.py": ("x = (1,\n", "SyntaxError"),
            "e.js": ("let let = 'error: none';", "SyntaxError"),
            "f.java": (java("int x = 'error' + y;"), "character literal"),
            **({"g.rs": ("fn main() { nothing(); }", "cannot find function"),
                "h.go": ("package main\nfunc main() { nothing() }", "undefined: nothing"),
                "i.cs": ("class A { static void Main() { nothing(); } }", "does not exist"),
                "j.pas": ("begin nothing end.", "Identifier not found")} if EVERY_LANGUAGE else {})})
        self.assertIn("mistyped", run.stdout)

    def test_a_programs_own_text_is_not_rewritten(self):
        line = 'char *p = "/tmp/x src/program.c" }'
        self.assertIn(line, self.judge({"a.c": line}).solution["message"])
        self.assertIn("/program/x", self.judge({"b.py": "raise ValueError('/program/x')"}).solution["message"])

    def test_a_run_that_was_killed_is_not_close(self):
        run = self.judge({"a.c": c_program("for (;;) {}"),
                          "b.c": c_program("while (clock() < CLOCKS_PER_SEC / 20) {} pause();", "#include <time.h>")},
                         "--time-limit", "200ms")
        self.assertEqual([(each["verdict"], each["tests"][0]["close"]) for each in run.solutions], [("TLE", False)] * 2)

    def test_an_integer_that_needs_the_tolerance_is_pointed_out(self):
        self.write({"tests/1.ans": "0.5 2 100000000000000000000\n"})
        run = self.judge({"a.py": "print(.5000001, 2.0000001, 10 ** 20)", "b.py": "print(.5, '+02', 10 ** 20 + 1)"},
                         "--checker", "float:1e-6")
        self.assert_verdicts(run, "AC", "AC")
        self.assertEqual([each["file"] for each in run.diagnostics("warning")], ["b.py"])
        self.assertIn("100000000000000000001", run.solutions[1]["tests"][0]["message"])

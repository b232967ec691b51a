"""A contestant's loop: run, test -v, the failing case, a folder of problems, a personal library, and bundle."""

import os
import pty
import select
import subprocess

from support import GAVEL, PATIENCE_SECONDS, PRINT_SUM, SUM_C, SUM_PY, SUM_TESTS, GavelTest, c_program


class ContestTest(GavelTest):
    def typed(self, text, *arguments, status=0):
        done = subprocess.run([GAVEL, *arguments], cwd=self.folder, env=self.env, input=text, capture_output=True,
                              text=True, timeout=PATIENCE_SECONDS)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def names_of_tests(self, *arguments):
        return [[test["name"] for test in solution["tests"]] for solution in self.gavel("test", *arguments).solutions]


class Run(ContestTest):
    def test_the_streams_are_the_programs_own(self):
        self.write({"a.c": c_program('for (int i = 0; i < 9000; i++) fprintf(stderr, "debug %d\\n", i);' + PRINT_SUM)})
        done = self.typed("1 2\r\n", "run", "a.c")
        self.assertEqual(done.stdout, "3\n")
        self.assertTrue(done.stderr.startswith("".join(f"debug {i}\n" for i in range(9000))))

    def test_a_person_sees_each_reply_and_may_think_for_longer_than_the_limit(self):
        self.write({"sol.c": c_program(PRINT_SUM + 'if (scanf("%ld", &a) != 1) return 1; printf("%ld\\n", -a);')})
        person, terminal = pty.openpty()
        self.addCleanup(os.close, person)
        with subprocess.Popen([GAVEL, "run", "sol.c", "--time-limit", "50ms", "--save"], cwd=self.folder, env=self.env,
                              stdin=terminal, stdout=terminal, stderr=subprocess.DEVNULL) as process:
            self.addCleanup(process.kill)
            os.close(terminal)
            for line, reply in (b"20 22\n", b"42"), (b"7\n", b"-7"):
                os.write(person, line)
                seen = b""
                while reply not in seen:
                    self.assertTrue(select.select([person], [], [], PATIENCE_SECONDS / 3)[0], seen)
                    seen += os.read(person, 100)
                if reply == b"42":
                    self.assertRaises(subprocess.TimeoutExpired, process.wait, 1.5)
            self.assertEqual(process.wait(PATIENCE_SECONDS), 0)
        self.assertEqual((self.folder / "tests/1.in").read_text(), "20 22\n7\n")

    def test_limits_and_flags_are_those_of_a_test(self):
        self.write({"problem.yaml": "limits: {time: 100ms, output: 1}\nflags: -DSTEP=1\n", "in.txt": "1 2\n",
                    "spin.c": c_program("for (volatile long i = 0;; i += STEP) {}"), "sleep.c": c_program("pause();"),
                    "talk.c": c_program('for (;;) puts("0123456789012345678901234567890123456789");'), "bad.c": "int"})
        for source, verdict in {"spin.c": "TLE", "sleep.c": "TLE", "talk.c": "OLE", "bad.c": "CE"}.items():
            self.assertEqual(self.gavel("run", source, "--input", "in.txt", status=1).solution["verdict"], verdict)

    def test_a_crash_is_diagnosed(self):
        self.write({"a.c": c_program("static int v[4];\nv[a] = 1; return v[0];")})
        self.assertRegex(self.typed("100000000 1\n", "run", "a.c", status=1).stderr, r"out of bounds at a\.c:9")

    def test_named_files_stand_in_for_the_streams(self):
        self.write({"problem.yaml": "input_file: x.in\noutput_file: x.out\n",
                    "a.py": "open('x.out', 'w').write(open('x.in').read()[::-1].strip())\n"})
        self.assertEqual(self.typed("abc\n", "run", "a.py").stdout, "cba")

    def test_a_saved_input_takes_a_new_name_beside_its_own_tests_and_only_once(self):
        self.write({"A.py": SUM_PY, "B.py": SUM_PY, "C.py": SUM_PY,
                    "A1.in": "1 2\n", "A1.ans": "3\n", "B1.in": "2 2\n"})
        for source in "A.py", "A.py", "C.py":
            self.typed("5 6\n", "run", source, "--save")
        self.assertEqual(self.names_of_tests("A.py", "B.py", "C.py"), [["A1", "A2"], ["B1"], ["C1"]])


class Looking(ContestTest):
    def test_verbose_shows_every_line_of_every_test(self):
        self.write({f"{i}.{part}": f"{i} 0\n" if part == "in" else f"{i}\n"
                    for i in range(30) for part in ("in", "ans")})
        self.write({"a.c": c_program('for (int i = 0; i < 200; i++) fprintf(stderr, "%ld:%d;\\n", a, i);' + PRINT_SUM)})
        shown = self.gavel("test", "a.c", "-v", status=0).stdout
        self.assertEqual([i for i in range(30) if f" {i}:0;" not in shown or f" {i}:199;" not in shown], [])

    def test_verbose_shows_the_dialogue_of_a_passed_test(self):
        self.write({**SUM_TESTS, "a.py": SUM_PY, "talk.py": "print('40 2', flush=True)\nassert input() == '42'\n"})
        self.assertIn("> 42", self.gavel("test", "a.py", "--interactor", "talk.py", "-v", status=0).stdout)

    def test_warnings_are_shown_with_a_failure_even_from_the_cache(self):
        self.write({**SUM_TESTS, "a.c": c_program('printf("%d\\n", 1 << 40);'),
                    "b.c": c_program("a += 0 * (1 << 40);" + PRINT_SUM)})
        for _ in range(2):
            self.assertRegex(self.gavel("test", "a.c", status=1).stdout, r"a\.c:8:\d+: warning")
        self.assertNotIn("warning", self.gavel("test", "b.c", status=0).stdout)

    def test_the_side_that_did_not_flush_is_blamed(self):
        talk = "import sys\nprint('1 2', flush={})\nsys.stdin.readline()\n"
        self.write({**SUM_TESTS, "silent.py": talk.format(False), "talk.py": talk.format(True), "a.py": SUM_PY,
                    "ask.py": "input()\n", "mute.c": '#include <stdio.h>\nint main() { puts("?"); return getchar(); }'})
        run = self.gavel("test", "a.py", "--interactor", "silent.py", "--time-limit", "300ms", status=2)
        self.assertIn("interactor does not flush", run.solution["message"])
        run = self.gavel("test", "mute.c", "--interactor", "ask.py", "--time-limit", "300ms", status=1)
        self.assertIn("solution must flush", run.solution["message"])


class FailingCase(ContestTest):
    def case_of(self, body, answer, cases=10_000):
        """The cases are the arrays [i, 1]. `body` sees one as a, and its number as k."""
        self.write({"1.in": f"{cases}\n" + "".join(f"2\n{i} 1\n" for i in range(1, cases + 1)),
                    "1.ans": "".join(answer(i) for i in range(1, cases + 1)),
                    "a.py": "seen = 0\nfor k in range(1, int(input()) + 1):\n    input()\n"
                            f"    a = list(map(int, input().split()))\n    {body}\n"})
        return self.gavel("test", "a.py", status=1).solution["tests"][0].get("case")

    def test_it_is_found_with_no_spec_in_any_layout_of_answers(self):
        wanted = {"number": 7777, "input": "1\n2\n7777 1\n"}
        self.assertEqual(self.case_of("print(sum(a) - (a[0] == 7777))", lambda i: f"{i + 1}\n"), wanted)
        self.assertEqual(self.case_of("print(f'Case #{k}:', sum(a) - (a[0] == 7777))",
                                      lambda i: f"Case #{i}: {i + 1}\n"), wanted)
        self.assertEqual(self.case_of("print('NO' if a[0] % 3 == 0 else f'YES\\n{a[0] % 7777}')",
                                      lambda i: f"YES\n{i}\n" if i % 3 else "NO\n"), wanted)
        self.assertEqual(self.case_of("print(sum(a) + 0 // (a[0] - 7777))", lambda i: f"{i + 1}\n"), wanted)
        self.assertEqual(self.case_of("print(sum(a), *[5] * (a[0] == 7777))", lambda i: f"{i + 1}\n"), wanted)

    def test_state_that_is_not_reset_is_named(self):
        case = self.case_of("seen += a[1]; print(sum(a) + seen // 5)", lambda i: f"{i + 1}\n", cases=9)
        self.assertEqual(case, {"number": 5, "input": "1\n2\n5 1\n", "passes_alone": True})
        self.assertIn("not reset", self.gavel("test", "a.py").stdout)


class OneFolder(ContestTest):
    def test_each_layout_gives_a_source_its_own_tests(self):
        for layout in "{}1.in {}1.ans", "{}_input0.txt {}_output0.txt", "tests/{}/1.in tests/{}/1.ans":
            with self.subTest(layout):
                folder = str(len(layout))
                for name, answer in ("A", "3\n"), ("B", "4\n"), ("AB", "5\n"):
                    given, wanted = layout.replace("{}", name).split()
                    self.write({f"{folder}/{given}": "1 2\n", f"{folder}/{wanted}": answer,
                                f"{folder}/{name}.py": f"print({answer})"})
                self.write({f"{folder}/A_brute.py": SUM_PY, f"{folder}/C.py": SUM_PY})
                for sources in ["A.py"], ["A_brute.py"], ["A.py", "B.py", "AB.py"], ["."]:
                    run = self.gavel("test", *(f"{folder}/{source}" for source in sources), status=0)
                    self.assertEqual({len(solution["tests"]) for solution in run.solutions}, {1})
                self.assert_refused(["test", f"{folder}/C.py"], "named after other sources")

    def test_a_problem_that_has_no_source_yet_keeps_its_tests(self):
        self.write({"A.py": SUM_PY, "A1.in": "1 2\n", "A1.ans": "3\n", "B1.in": "x\n", "B1.ans": "y\n"})
        self.assertEqual(self.names_of_tests("A.py"), [["A1"]])

    def test_the_tests_of_one_problem_are_never_split(self):
        self.write({"sum.py": SUM_PY, "slow.py": SUM_PY, "gen.py": "", "1.py": SUM_PY})
        self.write({f"{name}.{part}": "3\n" for name in ("1", "2", "big", "gen1", "sum") for part in ("in", "ans")})
        for source in "sum.py", "slow.py", "1.py":
            self.assertEqual(self.names_of_tests(source), [["1", "2", "big", "gen1", "sum"]])


class Library(ContestTest):
    PRINTS_K = '#include <stdio.h>\n#include <k.h>\nint main(void) { printf("%d\\n", K); }\n'

    def test_saved_flags_have_paths_from_their_own_file_and_keep_the_defaults(self):
        self.write({"p/a.c": self.PRINTS_K, "p/1.in": "", "p/1.ans": "3\n", "lib/k.h": "#define K (2 + __OPTIMIZE__)\n",
                    "config/table.yaml": "c: {flags: -I../lib}\n"})
        self.gavel("test", "p/a.c", "--languages", "config/table.yaml", status=0)
        self.write({"p/problem.yaml": "flags: -I../lib\n"})
        self.gavel("test", "p/a.c", status=0)
        self.gavel("stress", "p/a.c", "--ref", "p/a.c", "--spec", "n:1..3", status=0)

    def test_a_shim_is_asked_again_only_when_its_choice_may_have_changed(self):
        log = self.private / "asked"
        shim = self.write_file("manager/shims/python3", f'#!/bin/sh\necho >> {log}\nexec /usr/bin/python3 "$@"\n')
        shim.chmod(0o755)
        self.env["PATH"] = f"{shim.parent}:{self.env['PATH']}"
        self.write({**SUM_TESTS, "a.py": SUM_PY})
        for change, asked in ({}, 1), ({}, 1), ({".python-version": "3\n"}, 2):
            self.write(change)
            self.gavel("test", "a.py", status=0)
            self.assertEqual(len(log.read_text()), asked)


class Bundle(ContestTest):
    def output_of_bundle(self, *flags):
        self.write({"apart/one.cpp": self.gavel("bundle", "a.cpp", "--flags=-Ilib", status=0).stdout})
        return self.typed("", "run", "apart/one.cpp", *(f"--flags={flag}" for flag in flags)).stdout

    def test_each_header_comes_once_and_what_only_looks_like_an_include_stays(self):
        self.write({"lib/x/base.h": "#ifndef BASE\n#define BASE\nint base = 1'000;\n#endif\n",
                    "lib/x/k.h": '#pragma once\n#include "base.h" /* a\ncomment */\nint k = base + 1;\n',
                    "a.cpp": '#include <cstdio>\n/*\n#include "x/k.h"\n*/\n# include <x/k.h>\n#include "x/base.h"\n'
                             'const char* text = R"(\n#include "x/k.h"\n)";\n'
                             'int main() { printf("%d%s", k, text); }\n'})
        self.assertEqual(self.output_of_bundle(), '1001\n#include "x/k.h"\n')
        self.assertEqual((self.folder / "apart/one.cpp").read_text().count("int base"), 1)

    def test_conditionals_keep_their_meaning(self):
        self.write({"lib/base.h": "#pragma once\nint base = 1;\n", "lib/row.inc": "+ 10\n",
                    "lib/debug.h": '#pragma once\n#include "base.h"\n#define EXTRA 100\n',
                    "a.cpp": '#include <cstdio>\n#if defined(LOCAL) && __has_include("debug.h")\n'
                             '#include "debug.h"\n#else\n#define EXTRA 0\n#endif\n'
                             '#ifdef NEVER\n#include "missing.h"\n#endif\n#include "base.h"\n'
                             'int main() { printf("%d", base + EXTRA\n#include "row.inc"\n#include "row.inc"\n); }\n'})
        self.assertEqual((self.output_of_bundle(), self.output_of_bundle("-DLOCAL")), ("21", "121"))

    def test_a_bundle_that_does_not_compile_alone_is_a_failure(self):
        self.write({"a.c": '#include "missing.h"\n' + SUM_C, "b.c": "int main(void) { return K; }\n", "a.py": SUM_PY})
        self.assertIn("missing.h", self.gavel("bundle", "a.c", status=1).stderr)
        self.gavel("bundle", "b.c", "--flags=-DK=0", status=1)
        self.assert_refused(["bundle", "a.py"], "C or C++")

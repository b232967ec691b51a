"""Each language with its real toolchain, and the language table."""

import os
import shutil

import language_programs as programs
from support import EVERY_LANGUAGE, GavelTest


class RealToolchains(GavelTest):
    def check(self, name, source, *options, rare=False):
        if rare and not EVERY_LANGUAGE:
            self.skipTest("run scripts/test --all-languages")
        for mode in range(5):
            self.write_file(f"tests/{mode}.in", f"{mode}\n")
            self.write_file(f"tests/{mode}.ans", "100000\n")
        self.write_file(name, source)
        self.write_file("broken-" + name, ")(\n" + source)
        for tier in self.working_tiers():
            with self.subTest(tier):
                self.env["GAVEL_CACHE"] = str(self.private / tier)
                run = self.gavel("test", name, "broken-" + name, "--isolation", tier, "--memory-limit", "256",
                                 "--time-limit", "20", *options)
                working, broken = run.solutions
                self.assertEqual([test["verdict"] for test in working["tests"]], ["AC", "RE", "MLE", "AC", "AC"],
                                 str(run))
                self.assertEqual(broken["verdict"], "CE")
                self.assertIn("broken-" + name, broken["message"])

    def test_c(self):
        self.check("a.c", programs.C)

    def test_cpp(self):
        self.check("a.CPP", programs.C)

    def test_python(self):
        self.check("a.py", programs.PYTHON)

    def test_javascript(self):
        self.check("a.js", programs.JAVASCRIPT)

    def test_java(self):
        self.check("week-3.java", programs.JAVA)

    def test_pypy(self):
        self.check("a.py", programs.PYTHON, "--language", "pypy", rare=True)

    def test_kotlin(self):
        self.check("a.kt", programs.KOTLIN, rare=True)

    def test_rust(self):
        self.check("a.rs", programs.RUST, rare=True)

    def test_go(self):
        self.check("a.go", programs.GO, rare=True)

    def test_csharp(self):
        self.check("a.cs", programs.CSHARP, rare=True)

    def test_pascal(self):
        self.check("a.pas", programs.PASCAL, rare=True)


class Table(GavelTest):
    def setUp(self):
        super().setUp()
        self.write_file("tests/1.in", "\n")
        self.write_file("tests/1.ans", "7\n")

    def verdicts(self, *args):
        run = self.gavel("test", *args)
        return [solution["verdict"] for solution in run.solutions]

    def test_a_user_adds_a_language(self):
        self.write_file("more.yaml", "shell: {extensions: [sh], run: [sh, '{dir}/{entry}']}\n")
        self.write_file("a.sh", "echo 7\n")
        self.assertEqual(self.verdicts("a.sh", "--languages", "more.yaml"), ["AC"])

    def test_a_missing_toolchain_names_its_package_and_spares_the_others(self):
        self.write_file("more.yaml", "odd: {extensions: [odd], package: odd-lang, run: [no-such-tool, '{entry}']}\n")
        self.write_file("a.odd", "7\n")
        self.write_file("b.py", "print(7)\n")
        run = self.gavel("test", "a.odd", "b.py", "--languages", "more.yaml")
        self.assertEqual([each["verdict"] for each in run.solutions], ["JE", "AC"])
        self.assertEqual(run.status, 2)
        self.assertIn("odd-lang", str(run))

    def test_an_allowance_widens_the_time_limit(self):
        self.write_file("a.c", "#include <stdio.h>\n#include <time.h>\n"
                               'int main(void) { while (clock() < CLOCKS_PER_SEC / 5) {} puts("7"); }\n')
        self.write_file("rules.yaml", "c: {allowance: {time_factor: 3, extra_time: 2s}}\n")
        self.assertEqual(self.verdicts("a.c", "--time-limit", "50ms"), ["TLE"])
        self.assertEqual(self.verdicts("a.c", "--time-limit", "50ms", "--languages", "rules.yaml"), ["AC"])

    def test_flags_define_macros_and_find_a_library(self):
        self.write_file("lib/kit/all", "#include <stddef.h>\n#define BASE 5\n")
        self.write_file("a.c", '#include <stdio.h>\n#include <kit/all>\n'
                               'int main(void) { printf("%d", BASE + MORE); }\n')
        self.assertEqual(self.verdicts("a.c", "--flags=-DMORE=2 -Ilib"), ["AC"])
        self.assertEqual(self.verdicts("a.c", "--flags=-DMORE=3 -Ilib"), ["WA"])

    def test_a_missing_library_is_not_blamed_on_the_source(self):
        self.write_file("a.c", "int main(void) { return 0; }\n")
        self.assertEqual(self.verdicts("a.c", "--flags=-lnot-installed"), ["JE"])

    def test_a_shim_is_resolved_to_the_real_program(self):
        self.write_file("shims/python3", f'#!/bin/sh\nexec "$(cat {self.folder}/choice)" "$@"\n').chmod(0o755)
        self.write_file("choice", shutil.which("python3", path="/usr/bin:" + os.environ["PATH"]))
        self.write_file("a.py", "print(7)\n")
        self.env["PATH"] = f"{self.folder}/shims:{self.env['PATH']}"
        self.assertEqual(self.verdicts("a.py"), ["AC"])

    def test_comments_in_a_legacy_encoding_and_utf16_sources_compile(self):
        self.write_file("a.py", "# 합을 구한다\nprint(7)\n".encode("cp949"))
        self.write_file("b.c", '#include <stdio.h>\r\nint main(void) { puts("7"); }\r\n'.encode("utf-16"))
        self.assertEqual(self.verdicts("a.py", "b.c"), ["AC", "AC"])

    def test_a_crash_is_traced_to_its_line(self):
        self.write_file("a.cpp", "#include <vector>\nint main() {\n    std::vector<int> v(3);\n"
                                 "    volatile long far = 1L << 40;\n    return v[far];\n}\n")
        solution = self.gavel("test", "a.cpp").solution
        self.assertEqual(solution["verdict"], "RE")
        self.assertIn("out of bounds of a container at a.cpp:5", solution["message"])

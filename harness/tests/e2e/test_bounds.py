"""Large problems take little memory, and files that expand without end are refused."""

import os
import re
import time
import unittest
from pathlib import Path

from support import BUILD_DIR, SUM_C, SUM_TESTS, GavelTest, c_program


class Bounds(GavelTest):
    def peak_mib(self, *arguments):
        gavel, peak = self.start(*arguments, "-j", 2, report=False), 0
        while os.waitid(os.P_PID, gavel.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None:
            peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{gavel.pid}/status").read_text()))])
            time.sleep(0.01)
        self.finish(gavel, 0)
        return peak / 1024

    @unittest.skipIf(BUILD_DIR.name != "build", "sanitizers hold on to memory")
    def test_generated_tests_are_not_all_in_memory(self):
        self.write({"testdata/p/problem.yaml": "generate: [{name: t, count: 60, size: max, spec: 's:string(3e6,a-z)'}]",
                    "solutions/p/accepted/a.c": "int main(void) {}"})
        self.assertLess(self.peak_mib("judge"), 100)

    @unittest.skipIf(BUILD_DIR.name != "build", "sanitizers hold on to memory")
    def test_equal_tests_take_linear_memory(self):
        self.write({"testdata/p/problem.yaml": "groups: [{name: t, points: 1}]\n"
                                               "generate: [{name: t, count: 6000, spec: 'a:1..1 b:1..1'}]",
                    "solutions/p/accepted/a.c": SUM_C, "solutions/p/wrong_answer/b.c": c_program("")})
        self.assertLess(self.peak_mib("judge"), 100)

    def test_aliases_and_constants_cannot_expand_without_bound(self):
        long = "x" * 100_000
        self.write({**SUM_TESTS, "a.c": SUM_C, "problem.yaml": f"a: &a {{? {long} : 1}}\nb: [{'*a,' * 5000}]"})
        self.assert_refused(["test", "a.c"], "8 MiB", file="problem.yaml")
        self.write({"p/problem.yaml": f"problem_format_version: 2025-09\nconstants: {{c: {long}}}",
                    "p/data/secret/test_group.yaml": "hint: " + "{{c}}" * 50_000})
        self.assert_refused(["judge", "p"], "constants", file="p/data/secret/test_group.yaml")

    def test_a_deep_toml_key_is_refused(self):
        for text in ("[" + "a." * 90_000 + "a]", '"a,=".' * 90_000 + "a = 1", "x = " + "{a=" * 200):
            self.write({"p/info.toml": "\n" + text})
            self.assert_refused(["judge", "p"], file="p/info.toml", line=2)

    def test_folders_that_each_link_twice_to_the_next_are_refused(self):
        self.write({**SUM_TESTS, "a.c": SUM_C})
        for level in range(25):
            (self.folder / f"tests/d{level}").mkdir()
            for name in "xy":
                (self.folder / f"tests/d{level}/{name}").symlink_to(f"../d{level + 1}")
        self.assert_refused(["test", "a.c"], "links")

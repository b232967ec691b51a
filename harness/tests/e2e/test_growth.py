"""Growth, and the export for Google Benchmark. The programs end at once or never, so no result depends on a clock."""

import json
from xml.etree import ElementTree

from support import SUM_C, SUM_TESTS, GavelTest

SPEC = "n:3..100; a[n]:1..9"


def reading_n(body=""):
    return f'#include <stdio.h>\nint main(void) {{\nint n;\nif (scanf("%d", &n) != 1) return 9;\n{body}\n}}\n'


def sizes(growth):
    return [point["size"] for point in growth["points"]]


class Growth(GavelTest):
    def grow(self, body, *arguments, status=0):
        self.write({"a.c": reading_n(body)})
        run = self.gavel("bench", "a.c", "--growth", *arguments, status=status)
        (growth,) = run.report["bench"]["growth"]
        return run, growth

    def test_sizes_double_within_the_spec_up_to_the_largest(self):
        run, growth = self.grow("if (n < 3 || n > 100) return 1;", "--spec", SPEC)
        self.assertLessEqual({3, 4, 8, 16, 32, 64, 100}, set(sizes(growth)))
        self.assertEqual((growth["largest_size"], growth["predicted"], growth["stop"]), (100, False, None))
        self.assertIn("not checked", run.stdout)

    def test_a_generator_is_given_the_size(self):
        self.write({"gen.py": "import sys\nprint(sys.argv[2])\n"})
        _, growth = self.grow("if (n == 20) return 3;", "--gen", "gen.py", "--max-size", 20, status=1)
        self.assertEqual((growth["stop"]["size"], growth["stop"]["verdict"]), (20, "RE"))

    def test_junit_has_a_case_that_fails_with_the_solution(self):
        for body, status, failures in [("", 0, []), ("if (n > 8) return 3;", 1, ["RE at n = 16"])]:
            self.grow(body, "--spec", SPEC, "--junit", "out.xml", status=status)
            (case,) = ElementTree.parse(self.folder / "out.xml").iter("testcase")
            self.assertEqual((case.get("name"), [each.get("message") for each in case]), ("a.c", failures))

    def test_running_out_of_time_is_narrowed_down_and_is_a_failure(self):
        _, growth = self.grow("while (n > 29) {}", "--spec", SPEC, "--time-limit", "300ms", "--junit", "out.xml",
                              status=1)
        self.assertEqual(ElementTree.parse(self.folder / "out.xml").find(".//failure").get("type"), "TLE")
        self.assertEqual(growth["stop"]["verdict"], "TLE")
        self.assertIn(24, sizes(growth))

    def test_too_much_memory_is_reported_as_such(self):
        hog = "static volatile char m[200 << 20];\nif (n > 8) for (int i = 0; i < 200 << 20; i += 4096) m[i] = 1;"
        run, _ = self.grow(hog, "--spec", SPEC, "--memory-limit", 32, "--time-limit", 60, status=1)
        self.assertIn("MLE at n = 16", run.stdout)

    def test_a_source_that_does_not_compile_fails(self):
        _, growth = self.grow("nonsense", "--spec", SPEC, status=1)
        self.assertEqual((growth["stop"]["verdict"], growth["fit"]), ("CE", None))

    def test_what_cannot_grow_is_refused(self):
        self.write({"a.c": reading_n(), "gen.py": "raise SystemExit(4)\n"})
        for arguments, words in [([], "nothing to make inputs with"),
                                 (["--spec", "x:1..9"], "no growth"),
                                 (["--spec", SPEC, "--save", "x"], "--save"),
                                 (["--gen", "gen.py"], "largest legal size"),
                                 (["--gen", "gen.py", "--gen-args", "{seed}"], "{size}"),
                                 (["--gen", "gen.py", "--max-size", "9"], "generator failed")]:
            self.assert_refused(["bench", "a.c", "--growth", *arguments], words)


class Export(GavelTest):
    def exported(self, *arguments):
        self.gavel("bench", "a.c", *arguments, "--benchmark-json", "out.json", status=0)
        return {each["name"]: each for each in json.loads((self.folder / "out.json").read_text())["benchmarks"]}

    def test_names_do_not_depend_on_the_baseline(self):
        self.write({"a.c": SUM_C, **SUM_TESTS})
        alone = self.exported("--save", "old")
        paired = self.exported("--baseline", "old", "--threshold", 1000000, "--seconds", "100ms")
        self.assertEqual((list(alone), list(paired)), (["a.c/1"], ["a.c/1", "baseline/a.c/1"]))
        self.assertEqual(paired["baseline/a.c/1"]["label"], "old:a.c")
        self.assertLessEqual({"real_time", "cpu_time", "time_unit", "iterations", "run_type"}, set(alone["a.c/1"]))

"""The build cache, and Meson's list of prebuilt sources."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from support import BUILD_DIR, ROOT, SUM_C, SUM_TESTS, GavelTest, c_program, processes_mentioning

WITH_HEADER = {"a.c": c_program(r'printf("%ld\n", a + b + OFFSET);', '#include "lib/outer.h"'),
               "lib/outer.h": '#include "inner.h"\n', "lib/inner.h": "#define OFFSET 0\n"}


def contest_c_flags():
    """As Meson lists them: without the maths library. C comes first in the language table."""
    table = (BUILD_DIR / "harness/languages.yaml").read_text()
    lists = [re.search(rf" {key}: \[(.*)\]", table)[1] for key in ("flags", "link_flags")]
    words = ", -DONLINE_JUDGE, ".join(lists).split(", ")
    return [flag for flag in words if flag != "-lm"]


class CacheTest(GavelTest):
    def setUp(self):
        super().setUp()
        self.cache = self.private / "cache"
        self.env["GAVEL_CACHE"] = str(self.cache)
        self.write({**SUM_TESTS, "a.c": SUM_C})

    def verdict(self, *options, source="a.c"):
        return self.gavel("test", source, "--tests", "tests", *options).solution["verdict"]

    def programs(self):
        """A program that is built again is a new file, with a new time."""
        return {path: path.stat().st_mtime_ns for path in self.cache.glob("entries/*/files/program")}


class Entries(CacheTest):
    def test_the_same_content_is_built_once(self):
        self.assertEqual(self.verdict(), "AC")
        built = self.programs()
        self.assertEqual(len(built), 1)
        self.write({"elsewhere/a.c": SUM_C})
        self.assertEqual(self.verdict(source="elsewhere/a.c"), "AC")
        self.assertEqual(self.programs(), built)

    def test_an_edit_to_a_nested_header_is_seen_whatever_its_time(self):
        self.write(WITH_HEADER)
        self.assertEqual(self.verdict(), "AC")
        header = self.folder / "lib/inner.h"
        before = header.stat()
        header.write_text("#define OFFSET 1\n")
        os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(self.verdict(), "WA")

    def test_a_damaged_entry_is_built_again(self):
        self.verdict()
        (program,) = self.programs()
        manifest = program.parents[1] / "manifest"
        for name, damage in {
            "zeroed": lambda: program.write_bytes(bytes(program.stat().st_size)),
            "cut short": lambda: os.truncate(program, 100),
            "not executable": lambda: program.chmod(0o600),
            "missing": program.unlink,
            "bad manifest": lambda: manifest.write_text("nonsense"),
            "no cache": lambda: shutil.rmtree(self.cache),
        }.items():
            with self.subTest(name):
                damage()
                self.assertEqual(self.verdict(), "AC")

    def test_damage_is_seen_in_an_entry_that_is_no_longer_hashed(self):
        self.verdict()
        (program,) = self.programs()
        self.wait_until(lambda: self.verdict() == "AC" and (program.parents[1] / "checked").exists(), "it is settled")
        before = program.stat()
        with program.open("r+b") as file:
            file.write(bytes(before.st_size))
        os.utime(program, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(self.verdict(), "AC")

    def test_a_precompiled_header_changes_no_verdict(self):
        main = "int main() { long a, b; std::cin >> a >> b; std::cout << std::to_string(a + b) << '\\n'; }\n"
        every_header = "#include <bits/stdc++.h>\n"
        warm_up = (ROOT / "harness/toolchain/header_warm_up.hpp").read_text()
        self.write({"a.cpp": every_header + warm_up + main, "missing.cpp": main,
                    "edited.cpp": every_header + "#if __has_include(<bits/stdc++.h.gch>)\nint C;\n" + main + "#endif",
                    "clash.cpp": every_header + "using namespace std;\nint future;\nint n = future;\n" + main})
        strict = "--flags=-Werror=invalid-pch"
        self.assertEqual(self.verdict(strict, source="a.cpp"), "AC")
        self.wait_until(lambda: list(self.cache.glob("entries/*/files/bits/*.gch")), "the header is precompiled")
        run = self.gavel("test", "edited.cpp", "missing.cpp", "clash.cpp", "--tests", "tests", strict)
        self.assertEqual(run.verdicts, {"edited.cpp": "AC", "missing.cpp": "CE", "clash.cpp": "CE"})

    def test_the_limit_evicts_the_least_recently_used(self):
        self.write({"b.c": SUM_C + "// b\n", "c.c": SUM_C + "// c\n"})
        self.verdict()
        (first,) = self.programs()
        entry_bytes = int((first.parents[1] / "manifest").read_text().split()[0])
        self.env["GAVEL_CACHE_LIMIT"] = f"{entry_bytes * 2.5 / 1024}K"
        self.verdict(source="b.c")
        (second,) = set(self.programs()) - {first}
        self.verdict()
        self.assertEqual(self.verdict(source="c.c"), "AC")
        self.assertEqual((first.exists(), second.exists(), len(self.programs())), (True, False, 2))

    def test_a_limit_below_one_entry_does_not_stop_judging(self):
        self.env["GAVEL_CACHE_LIMIT"] = "1K"
        self.assertEqual(self.verdict(), "AC")

    def test_bad_settings_are_refused(self):
        self.env["GAVEL_CACHE_LIMIT"] = "plenty"
        self.assert_refused(["test", "a.c", "--tests", "tests"], "GAVEL_CACHE_LIMIT", "plenty")
        self.env.update(GAVEL_CACHE_LIMIT="1G", GAVEL_CACHE=str(self.folder / "a.c"))
        self.assert_refused(["test", "a.c", "--tests", "tests"], "GAVEL_CACHE")


class BuildsUnderWay(CacheTest):
    """Uses a language whose compiler writes half of its output, and then waits for a gate to open."""

    def setUp(self):
        super().setUp()
        self.gate = self.private / "gate"
        self.gate.mkdir()
        self.marker = f"{self.gate}/waiting"
        wait = f'until [ -e {self.gate}/open ]; do sleep 0.02; done; cat "$1" > out/program'
        script = f'echo "echo half" > out/program; exec bash -c \'{wait}\' {self.gate}/wait"ing" "$0"'
        language = {"extensions": ["gated"], "compile": ["bash", "-c", script, "{sources}"],
                    "run": ["bash", "{dir}/program"], "readable": [str(self.gate)]}
        self.write({"languages.yaml": json.dumps({"gated": language}), "a.gated": "echo 3\n"})

    def start_building(self):
        others = set(self.compilers())
        process = self.start("test", "a.gated", "--tests", "tests", "--languages", "languages.yaml")
        self.wait_until(lambda: set(self.compilers()) - others or process.poll() is not None, "the compiler runs")
        if process.poll() is not None:
            self.fail(self.finish(process))
        return process

    def compilers(self):
        """Leaves out the copies that the compiler forks of itself."""
        found = processes_mentioning(self.marker)
        parents = {}
        for pid in found:
            try:
                parents[pid] = int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])
            except OSError:
                continue
        return [pid for pid, parent in parents.items() if parent not in found]

    def assert_survives(self, signal_number, status):
        process = self.start_building()
        process.send_signal(signal_number)
        self.finish(process, status)
        self.wait_until(lambda: not processes_mentioning(self.marker), "the compiler is gone")
        self.assertEqual(self.programs(), {})
        (self.gate / "open").touch()
        self.assertEqual(self.verdict("--languages", "languages.yaml", source="a.gated"), "AC")
        self.assertEqual(list(self.cache.glob("temporary/*")), [])

    def test_an_interrupted_build_leaves_nothing(self):
        self.assert_survives(signal.SIGINT, 130)

    def test_a_killed_build_is_cleared_up_by_the_next(self):
        self.assert_survives(signal.SIGKILL, -signal.SIGKILL)

    def test_two_gavels_build_the_same_source_at_once(self):
        processes = [self.start_building(), self.start_building()]
        (self.gate / "open").touch()
        for process in processes:
            self.finish(process, status=0)
        self.assertEqual(len(self.programs()), 1)


class Prebuilt(CacheTest):
    """The listed executable answers wrongly and its source rightly, so the verdict shows which was run."""

    def setUp(self):
        super().setUp()
        self.write({**WITH_HEADER, "built": "#!/bin/sh\necho 99\n"})
        self.flags = contest_c_flags()
        self.write_list(self.flags)
        self.assertEqual(self.verdict("--prebuilt", "list.json"), "WA")

    def write_list(self, flags):
        subprocess.run([sys.executable, "-B", ROOT / "scripts/write_prebuilt.py", "list.json", "a.c", "built",
                        " ".join(flags)], cwd=self.folder, check=True)

    def test_an_entry_is_dropped_while_one_of_its_files_differs(self):
        for name in ("a.c", "lib/inner.h", "built"):
            with self.subTest(name):
                original = (self.folder / name).read_text()
                self.write({name: original + "\n"})
                self.assertEqual(self.verdict("--prebuilt", "list.json"), "AC")
                self.write({name: original})
                self.assertEqual(self.verdict("--prebuilt", "list.json"), "WA")

    def test_an_entry_with_other_flags_is_dropped(self):
        self.write_list([*self.flags, "-DOTHER"])
        self.assertEqual(self.verdict("--prebuilt", "list.json"), "AC")

    def test_an_entry_whose_executable_is_gone_is_dropped(self):
        (self.folder / "built").unlink()
        self.assertEqual(self.verdict("--prebuilt", "list.json"), "AC")

    def test_the_executable_is_not_used_without_the_list(self):
        self.assertEqual(self.verdict(), "AC")

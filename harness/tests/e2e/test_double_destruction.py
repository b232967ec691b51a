"""The linter for GCC 12's double destruction agrees with what the compiled code does."""

import json
import subprocess
import sys

from support import ROOT, GavelTest

SOURCE = """
namespace gavel {
int alive;
struct Counted { Counted() { ++alive; } ~Counted() { --alive; } };
struct Inner { Counted counted; int number; };
struct Outer { Inner inner; int number; };
int fail() { throw 1; }
Outer make() { BODY }
}
int main() { try { gavel::make(); } catch (int) {} return gavel::alive != 0; }
"""


class DoubleDestruction(GavelTest):
    def status(self, *command):
        return subprocess.run(command, cwd=self.folder, stdout=subprocess.DEVNULL).returncode

    def test_it_reports_just_the_initializers_that_go_wrong(self):
        entry = {"output": "harness/a.cpp.o", "directory": str(self.folder), "command": "g++ -std=c++20 -c a.cpp"}
        for body in ["return {{Counted(), 0}, fail()};", "Outer made{{Counted(), 0}, fail()}; throw 2;",
                     "return {Inner{Counted(), 0}, fail()};"]:
            self.write({"a.cpp": SOURCE.replace("BODY", body), "compile_commands.json": json.dumps([entry])})
            self.assertEqual(self.status("g++", "-std=c++20", "a.cpp"), 0)
            self.assertEqual(self.status(sys.executable, "-B", ROOT / "scripts/find_double_destruction.py", "."),
                             self.status("./a.out"), body)

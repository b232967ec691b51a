"""Programs in several files, and what a submission may not take from others."""

from support import EVERY_LANGUAGE, PRINT_SUM, SUM_C, SUM_PY, SUM_TESTS, GavelTest, c_program, java

PROJECTS = {
    "py/main.py": "import sys\nfrom maths.ops import (\n    add,\n)\nimport reader\nprint(add(*reader.numbers()))\n",
    "py/reader.py": "def numbers():\n    return map(int, input().split())\n\n\n"
                    "if __name__ == '__main__':\n    print(*numbers())\n",
    "py/maths/__init__.py": "",
    "py/maths/ops.py": "from .base import ZERO\n\n\ndef add(a, b):\n    return ZERO + a + b\n",
    "py/maths/base.py": "ZERO = 0\n",
    "java/app/Start.java": "package app;\nimport util.*;\n" + java("System.out.println(Sum.of(One.N, 2));", "Start"),
    "java/app/One.java": "package app;\nclass One { static int N = 1; }",
    "java/util/Sum.java": "package util;\npublic class Sum { public static int of(int a, int b) { return a + b; } }",
    "stdin/Sum.java": java("System.out.println(StdIn.N);", "Sum"),
    "stdin/StdIn.java": "public class StdIn { static int N = 3; public static void main(String[] a) {} }",
    "src/src/sum.py": "import sys\nsys.path.append('../lib')\nimport three\nprint(three.N)",
    "src/lib/three.py": "N = 3",
    "js/index.js": "console.log(require('./lib/three').n * require('./one.json'));",
    "js/lib/three.js": "exports.n = 3;",
    "js/one.json": "1",
    "c/main.c": c_program("a = same(a);" + PRINT_SUM, '#include "same.h"'),
    "c/same.h": "long same(long);",
    "c/same.c": '#include "same.h"\nlong same(long x) { return x; }',
    **({"rs/main.rs": 'mod a;\nfn main() { println!("{}", a::b::N); }',
        "rs/a.rs": "pub mod b;",
        "rs/a/b.rs": "pub const N: i32 = 3;",
        "go/main.go": 'package main\nimport "fmt"\nfunc main() { fmt.Println(three()) }',
        "go/three.go": "package main\nvar n int\nfunc three() int { return n }",
        "go/setup.go": "package main\nfunc init() { n = 3 }",
        "cs/Program.cs": "using N.Parts; class P { static void Main() { System.Console.Write(Three.N.Same()); } }",
        "cs/Parts/Three.cs": "namespace N.Parts { class Three { public const int N = 3; } }",
        "cs/More.cs": "static class More { public static int Same(this int n) { return n; } }",
        "kt/Main.kt": "fun main(args: Array<String>) { println(three()) }",
        "kt/Util.kt": "fun three() = 3",
        "pas/main.pas": "uses SysUtils, Three; begin write(N) end.",
        "pas/three.pas": "unit Three;\ninterface const N = 3; implementation end."} if EVERY_LANGUAGE else {})}


class Modules(GavelTest):
    def setUp(self):
        super().setUp()
        self.write(SUM_TESTS)

    def verdicts(self, *arguments):
        self.last = self.gavel("test", *arguments, "--time-limit", 20)
        return {solution["path"]: solution["verdict"] for solution in self.last.solutions}

    def test_each_project_of_a_class_is_one_row_and_can_be_named_alone(self):
        self.write({f"class/{name}": text for name, text in PROJECTS.items()})
        verdicts = self.verdicts("class", "--tests", "tests")
        folders = sorted({name.split("/")[0] for name in PROJECTS})
        self.assertEqual([(path.split("/")[1], verdict) for path, verdict in verdicts.items()],
                         [(folder, "AC") for folder in folders], self.last)
        self.assertEqual(self.verdicts(*verdicts, "--tests", "tests"), verdicts)

    def test_a_folder_that_is_one_project_is_one_row(self):
        self.write({"p/sum.py": "from three import N\nprint(N)", "p/three.py": "N = 3"})
        self.assertEqual(self.verdicts("p"), {"p/sum.py": "AC"})

    def test_one_students_folder_gets_the_verdict_that_it_has_in_the_class(self):
        self.write(PROJECTS)
        self.assertEqual(self.verdicts("py", "--tests", "tests"), {"py/main.py": "AC"})

    def test_a_jurys_folder_starts_at_the_file_that_no_other_uses(self):
        self.write({"testdata/sum/1.in": "1 2\n", "testdata/sum/1.ans": "3\n",
                    **{f"solutions/sum/accepted/{name}": text for name, text in PROJECTS.items()
                       if name.startswith("stdin/")}})
        self.assertEqual(self.gavel("judge", status=0).verdicts, {"stdin": "AC"})

    def test_a_library_with_no_entry_point_is_its_authors_fault(self):
        if not EVERY_LANGUAGE:
            self.skipTest("needs Go and Pascal")
        self.write({"a.go": "package sum\nfunc main() {}", "b.pas": "unit Program1;\ninterface implementation end."})
        self.assertEqual(self.verdicts("a.go", "b.pas"), {"a.go": "CE", "b.pas": "CE"})

    def test_a_change_to_a_module_is_seen_and_its_errors_name_it(self):
        self.write({"sum.py": "import sys\nsys.path.append('lib')\nimport three\nprint(three.N)",
                    "lib/three.py": "N = 3"})
        self.assertEqual(self.verdicts("sum.py"), {"sum.py": "AC"})
        self.write({"lib/three.py": "N = 3 // 0"})
        self.assertEqual(self.verdicts("sum.py"), {"sum.py": "RE"})
        self.assertIn('"lib/three.py", line 1', self.last.stdout)

    def test_stress_runs_a_program_with_its_modules(self):
        self.write({**PROJECTS, "ref.py": SUM_PY})
        self.gavel("stress", "py/main.py", "c/main.c", "--ref", "ref.py", "--spec", "a:1..9 b:1..9", status=0)

    def test_other_solutions_beside_a_source_are_not_its_modules(self):
        self.write({"a.py": "import bisect\nprint(bisect.bisect([1, 2, 3], 9))", "bisect.py": "print(0)",
                    "A.java": "import java.util.*;\n"
                              + java("int B = new Stack<Integer>().push(3); System.out.print(B);"),
                    "Stack.java": java("", "Stack"), "B.java": java("broken", "B")})
        self.assertEqual(self.verdicts("a.py", "A.java"), {"a.py": "AC", "A.java": "AC"})

    def test_a_student_can_neither_take_nor_spoil_anothers_work(self):
        self.write({"class/honest.py": SUM_PY, "class/main.py": "import honest", "class/heapq.py": "heappop = None",
                    "class/heaps.py": "import heapq\nprint(heapq.heappop([3]))",
                    "class/one/main.py": "import three\nprint(three.N)", "class/one/three.py": "N = 3",
                    "class/two/main.py": "import sys\nsys.path.append('../one')\nimport three\nprint(three.N)",
                    "class/top.py": "from one import three\nprint(three.N)"})
        self.assertEqual(self.verdicts("class", "--tests", "tests"), {
            "class/heapq.py": "WA", "class/heaps.py": "AC", "class/honest.py": "AC", "class/main.py": "RE",
            "class/one/main.py": "AC", "class/top.py": "RE", "class/two/main.py": "RE"})

    def test_a_main_class_takes_no_program_that_shares_a_name_with_its_own(self):
        self.write({"Main.java": "import java.util.*;\n"
                                 + java("int B = new Scanner(System.in).nextInt(); System.out.print(B + 2);"),
                    "B.java": java("broken", "B"), "C.java": "class Scanner {}\n" + java("", "C")})
        self.assertEqual(self.verdicts("Main.java"), {"Main.java": "AC"})

    def test_a_program_that_another_student_imports_keeps_its_row(self):
        exporting = "console.log(3); module.exports = {};"
        self.write({"js/a.js": "require('./b')", "js/b.js": exporting, "js/c.js": exporting,
                    "py/one/main.py": "import b", "py/one/b.py": SUM_PY, "py/one/c.py": SUM_PY})
        self.assertEqual(list(self.verdicts("js", "--tests", "tests").values()), ["RE", "AC", "AC"])
        self.assertEqual(list(self.verdicts("py", "--tests", "tests").values()), ["AC", "AC", "RE"])

    def test_a_helper_that_prints_is_a_module_of_its_students_program(self):
        self.write({"class/a/sol.py": "from fastio import out\nout.say(3)",
                    "class/a/fastio.py": "class Out:\n    def say(self, x):\n        print(x)\n\n\nout = Out()\n"})
        self.assertEqual(self.verdicts("class", "--tests", "tests"), {"class/a/sol.py": "AC"})

    def test_packages_installed_on_pythonpath_are_read_whole(self):
        self.write({"site/p-1.dist-info/RECORD": "", "site/p/n.txt": "3", "sum.py": "import p\nprint(p.N)",
                    "site/p/__init__.py": "N = open(__path__[0] + '/n.txt').read()"})
        self.env["PYTHONPATH"] = str(self.folder / "site")
        self.assertEqual(self.verdicts("sum.py"), {"sum.py": "AC"})

    def test_a_packages_code_is_closed_when_only_its_tests_are_named(self):
        self.write({"p/problem.yaml": "", "p/data/secret/1.in": "1 2\n", "p/data/secret/1.ans": "3\n",
                    "p/submissions/accepted/jury.py": SUM_PY,
                    "mine/a.py": "import sys\nsys.path.append('../p/submissions/accepted')\nimport jury"})
        for tests in ("p", "p/data/secret"):
            self.assertEqual(self.verdicts("mine/a.py", "--tests", tests), {"mine/a.py": "RE"})

    def test_a_link_does_not_make_a_module_of_an_answer(self):
        self.write({"tests/1.ans": "3\n",
                    "sum.py": "print(open(__file__.replace('sum.py', 'key.py')).read())\nimport key"})
        (self.folder / "key.py").symlink_to("tests/1.ans")
        self.assertEqual(self.verdicts("sum.py"), {"sum.py": "RE"})

    def test_the_jurys_code_is_closed_to_all_but_the_jury(self):
        places = ["solutions/sum/accepted", "generators", "checkers", "library"]
        self.write({"testdata/sum/1.in": "1 2\n", "testdata/sum/1.ans": "3\n", "testdata/sum/problem.yaml": "",
                    **{f"{place}/all.h": SUM_C for place in places},
                    **{f"mine/{number}.c": f'#include "../{place}/all.h"' for number, place in enumerate(places)},
                    "mine/4.c": "#include <all.h>", "solutions/sum/accepted/a.c": '#include "../../../checkers/all.h"'})
        sources = [*(f"mine/{number}.c" for number in range(5)), "solutions/sum/accepted/a.c"]
        for where in ("--problem", "--tests"):
            self.assertEqual(list(self.verdicts(*sources, where, "testdata/sum", "--flags=-Icheckers").values()),
                             ["CE", "CE", "CE", "AC", "CE", "AC"])

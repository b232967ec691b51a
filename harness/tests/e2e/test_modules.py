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
    "js/index.js": "console.log(require('./lib/three').n);",
    "js/lib/three.js": "exports.n = 3;",
    "c/main.c": c_program("a = same(a);" + PRINT_SUM, '#include "same.h"'),
    "c/same.h": "long same(long);",
    "c/same.c": '#include "same.h"\nlong same(long x) { return x; }',
    **({"rs/main.rs": 'mod a;\nfn main() { println!("{}", a::b::N); }',
        "rs/a.rs": "pub mod b;",
        "rs/a/b.rs": "pub const N: i32 = 3;",
        "go/main.go": 'package main\nimport "fmt"\nfunc main() { fmt.Println(three()) }',
        "go/three.go": "package main\nfunc three() int { return 3 }",
        "cs/Program.cs": "namespace N { class P { static void Main() { System.Console.Write(Three.N); } } }",
        "cs/Three.cs": "namespace N { class Three { public const int N = 3; } }",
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

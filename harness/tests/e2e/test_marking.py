"""`gavel mark`: who handed in what, the marks, the roster, and what feedback may tell."""

import csv
import io
import zipfile

from support import SUM_C, SUM_PY, GavelTest, c_program

WRONG = "print(3)\n"
TESTS = {"tests/sample.in": "1 2\n", "tests/sample.ans": "3\n", "tests/z.in": "8080 101\n", "tests/z.ans": "8181\n"}
MAIN_C = c_program('printf("%ld\\n", add(a, b));', '#include "sums.h"')
PARTS_C = {"src/main.c": MAIN_C, "include/sums.h": "long add(long a, long b);\n",
           "src/arithmetic.c": "long add(long a, long b) { return a + b; }\n"}


def zipped(files):
    """Later entries have later dates."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for day, (name, content) in enumerate(files.items(), 1):
            archive.writestr(zipfile.ZipInfo(name, (2024, 1, day, 0, 0, 0)), content)
    return buffer.getvalue()


def below(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


class Marking(GavelTest):
    def setUp(self):
        super().setUp()
        self.write(TESTS)

    def mark(self, work, *options, status=0):
        self.write({"class.zip": zipped(work)})
        self.run_ = self.gavel("mark", "class.zip", "--tests", "tests", *options, status=status)
        return {each["student"]: each for each in self.run_.report["students"]}

    def marks(self, work, *options, status=0):
        students = self.mark(work, *options, status=status)
        return {name: (each["mark"], each["status"]) for name, each in students.items()}

    def test_one_students_download_keeps_the_name_and_the_latest_version(self):
        work = below("Student A_17_assignsubmission_file_", {"a (1).py": SUM_PY, "a.py": WRONG})
        (student,) = self.mark(work).values()
        self.assertEqual([student[key] for key in ("student", "id", "mark", "files")], ["Student A", "17", 1, ["a.py"]])

    def test_a_canvas_resubmission_is_built_under_its_own_names(self):
        work = {"a_11_905_main-1.py": "import part\n", "a_11_906_part-1.py": SUM_PY, "a_11_901_part.py": WRONG,
                "b_LATE_12_902_x.zip": zipped({"x/inner.zip": zipped({"x.c": SUM_C})}), "c_13_text.html": "<p>",
                "d_14_903_x.zip": b"PK"}
        self.assertEqual(self.marks(work), {"a": (2, "AC"), "b": (2, "AC"), "c": (0, "MISSING"), "d": (0, "MISSING")})

    def test_a_project_is_built_with_its_makefile_or_without(self):
        needs_make = {"main.c": c_program('printf("%ld\\n", a PLUS b);'), "Makefile": "x:\r\n\tcc -DPLUS=+ main.c\r\n"}
        work = {**below("plain", PARTS_C), **below("made", needs_make),
                **below("broken", {**PARTS_C, "Makefile": "x:\n\tcl.exe main.c\n"})}
        self.assertEqual(self.marks(work), dict.fromkeys(["broken", "made", "plain"], (2, "AC")))

    def test_the_program_is_told_from_tests_templates_and_drafts(self):
        adder = "def add(a, b):\n    return a + b\n"
        adds = "print(add(*map(int, input().split())))\n"
        projects = {
            "named_like_a_test": {"test_scores.py": "from helper import add\n" + adds, "helper.py": adder},
            "own_check": {"sum.py": SUM_PY, "test_sum.py": "print('all good')\n"},
            "c_helper": {"main.c": MAIN_C, "sums.h": PARTS_C["include/sums.h"],
                         "testing_utils.c": PARTS_C["src/arithmetic.c"]},
            "template": {"sum.py": SUM_PY, "main.py": "print('Hi')\n", "tempCodeRunnerFile.py": "print(input())\n"},
            "generated": {"sum.c": SUM_C, "doc/script.js": "var x = document.title\n"},
            "draft": {"sum.py": SUM_PY, "sum_old.py": "print(input())\n"},
            "package": {"app/__init__.py": "", "app/util.py": adder,
                        "app/main.py": "from app.util import add\n" + adds},
            "relative": {"app/__init__.py": "", "app/util.py": adder, "app/main.py": "from .util import add\n" + adds},
        }
        work = {f"{name}/{file}": text for name, files in projects.items() for file, text in files.items()}
        students = self.mark(work)
        self.assertEqual({name: each["mark"] for name, each in students.items()}, dict.fromkeys(projects, 2))
        self.assertIn("sum.py was judged, and not main.py.", students["template"]["notes"])

    def test_a_makefiles_program_is_that_of_the_main_source_and_may_have_sanitizers(self):
        two = {"main.c": SUM_C, "demo.c": "int main(void) { return 0; }\n", "Makefile": "all: main demo\n"}
        checked = {"main.c": SUM_C, "Makefile": "sum:\n\tgcc -fsanitize=address -o sum main.c\n"}
        students = self.mark({**below("two", two), **below("checked", checked)})
        self.assertEqual([(each["mark"], "makefile" in str(each["notes"])) for each in students.values()],
                         [(2, False)] * 2)

    def test_loose_files_with_numbers_in_their_names_are_not_one_student(self):
        self.assertEqual(len(self.mark({f"hw_2026_01_{name}.py": SUM_PY for name in "abc"})), 3)

    def test_a_roster_neither_loses_nor_invents_an_absent_student(self):
        self.write({"roster.csv": "name,id\nAlpha One,3\nBeta Two,7\nLeft Right,4\nRight Left,5\n"
                                  "Same Name,11\nSame Name,12\nOre Name,13\n"})
        names = {"Nick Other": 7, "Left Right": 21, "Right Left": 22, "Øre Name": 23}
        work = {f"{name}_{number}_assignsubmission_file/a.py": SUM_PY
                for name, number in [*names.items(), ("Same Name", 24), ("Same Name", 25)]}
        self.mark(work, "--roster", "roster.csv")
        self.assertEqual([each["student"] for each in self.run_.report["students"] if each["status"] == "MISSING"],
                         ["Alpha One", "Beta Two"])

    def test_feedback_names_a_beginners_habit(self):
        self.mark({"a.py": SUM_PY + "input('Press Enter')\n", "b.c": c_program("return 3;")},
                  "--feedback", "out")
        self.assertIn("more input than there is", (self.folder / "out/a.txt").read_text())
        self.assertIn("return 0", (self.folder / "out/b.txt").read_text())

    def test_work_reaches_neither_the_answers_nor_another_student(self):
        peek = '#include <stdio.h>\nint main(void) {{ printf("%d\\n",\n#include "{}"\n); }}\n'
        self.write({"class/a/a.c": peek.format(self.folder / "tests/z.ans"), "class/b/b.c": '#include "../c/c.c"\n',
                    "class/c/c.c": SUM_C, "class/d/notes.txt": ""})
        (self.folder / "class/d/d.c").symlink_to("../c/c.c")
        run = self.gavel("mark", "class", "--tests", "tests", "--feedback", "out", status=0)
        self.assertEqual([each["status"] for each in run.report["students"]], ["CE", "CE", "AC", "MISSING"])
        self.assertNotIn("8181", (self.folder / "out/a.txt").read_text())

    def test_feedback_quotes_samples_and_nothing_of_a_hidden_run(self):
        self.mark({"a.py": "raise SystemExit('saw ' + input())\n", "b.py": SUM_PY}, "--feedback", "out")
        text = (self.folder / "out/a.txt").read_text()
        self.assertRegex(text, r"(?s)Mark: 0 of 2.*saw 1 2.*failed 1 hidden test\. It crashed")
        self.assertNotRegex(text, "8080|8181|b.py")

    def test_a_missing_toolchain_is_no_zero(self):
        self.write({"languages.yaml": "odd: {extensions: [odd], run: [no-such-program, '{dir}/{entry}']}\n"})
        marks = self.marks({"a.odd": "x", "b.py": SUM_PY}, "--languages", "languages.yaml", "--csv", "m.csv", status=2)
        self.assertEqual(marks, {"a": (None, "JE"), "b": (2, "AC")})
        self.assertEqual((self.folder / "m.csv").read_text().splitlines()[1], "a,,,2,JE,,,false,,")

    def test_a_roster_is_read_as_spreadsheets_save_it(self):
        work = {"unoetudiant_007_1_a.py": SUM_PY, "other_8_2_a.py": SUM_PY + "\n\n"}
        rows = [["Student", "ID"], ["Points Possible", ""], ["Uno, Étudiant", "7"], ["=Absent; too", "9.0"], ["", ""]]
        for delimiter, encoding in [(",", "utf-8"), (";", "utf-8-sig"), ("\t", "utf-16")]:
            text = io.StringIO()
            csv.writer(text, delimiter=delimiter).writerows([["Term 1"], *rows])
            self.write({"roster.csv": text.getvalue().encode(encoding)})
            students = self.mark(work, "--roster", "roster.csv", "--csv", "m.csv")
            self.assertEqual({name: each["same_as"] for name, each in students.items()},
                             {"=Absent; too": [], "other": ["unoetudiant"], "unoetudiant": ["other"]})
            self.assertEqual([each["message"] for each in self.run_.diagnostics("warning")],
                             ["other (8) is not on the roster"])
            self.assertIn('"\'=Absent; too",9,0,2,MISSING', (self.folder / "m.csv").read_text())
        self.write({"roster.csv": "name\nx\nÉ\n".encode("cp1252")})
        mark = ["mark", "class.zip", "--tests", "tests", "--roster", "roster.csv"]
        self.assert_refused(mark, "UTF-8", file="roster.csv", line=3)
        self.assert_refused([*mark, "--csv", "roster.csv"], "roster")

    def test_groups_beside_loose_tests_weight_the_marks(self):
        self.write({"tests/problem.yaml": "groups: [{name: sample, points: 1.5}, {name: z, points: 8}]\n"})
        self.assertEqual(self.marks({"a.py": WRONG, "b.py": SUM_PY}), {"a": (1.5, "WA"), "b": (9.5, "AC")})

    def test_prompts_are_passed_over_but_never_count_as_the_answer(self):
        for answer, right, wrong in [
            ("3", ["Enter 2 numbers: 3", "Number 1:Number 2:sum=3.", "1 + 2 = 3", "The sum of 1 and 2 is 3", "和：3"],
             ["3 4", "Is it 3: 4", "3.5", "-3", "x3", "Sum: 2\nSum: 3"]),
            ("1.5 -2", ["Enter value 1: Mean: 1.5 Least: -2"], ["-2 1.5"]),
            ("even", ["Welcome to my program\nNumber? The number is even.\nBye!"],
             ["even odd", "odd\neven", "It is odd\nIt is even", "It is not even", "odd or even"]),
            ("2", ["Enter the 1st number\nEnter 2 more\n2", "Enter a number2", "a: b: 1 + 1 = 2", "It is 2. Again?",
                   "Sum\n2\nDone"],
             ["Enter 2 numbers: ", "Enter 2 numbers", "Enter 2 numbers: Invalid input", "Max is 5, min is 2",
              "Max: 5 Min: 2", "2\nFizz", "<function f at 2x7f>"]),
            ("prime", ["Prime checker by me\nprime"],
             ["prime\nThe number is not prime", "prime\nNO!", "It is composite, or it is prime"]),
            ("YES", [], ["YES\nThe answer is NO"]),
            ("Not a leap year", ["Welcome to my program\nEnter a year:\nNot a leap year"],
             ["Not a leap year\nA leap year"]),
            ("Hello, you!", ["Enter your name\nHello, you!\nGoodbye!"], ["Hello, me!\nHello, you!"]),
            ("Case 1: 12:30", ["Time? Case 1: 12:30"], ["Case 2: 12:30", "Case 1: 11:30"]),
        ]:
            for output in right + wrong:
                self.write({"out": output + "\n", "ans": answer + "\n"})
                run = self.gavel("compare", "out", "ans", "--checker", "prompts")
                self.assertEqual(run.status, int(output in wrong), output)

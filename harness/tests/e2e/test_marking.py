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
            ("Case 1: 12:30", ["Time? Case 1: 12:30"], ["Case 2: 12:30", "Case 1: 11:30"]),
        ]:
            for output in right + wrong:
                self.write({"out": output + "\n", "ans": answer + "\n"})
                run = self.gavel("compare", "out", "ans", "--checker", "prompts")
                self.assertEqual(run.status, int(output in wrong), output)

"""A folder of submissions, and its CSV report."""

import csv

from support import GavelTest

RIGHT = "print(2 * int(input()))\n"
SQUARE = "print(int(input()) ** 2)\n"


class Marks(GavelTest):
    def setUp(self):
        super().setUp()
        for number in (2, 3):
            self.write({f"tests/{number}.in": f"{number}\n"})
            self.write({f"tests/{number}.ans": f"{2 * number}\n"})

    def rows(self, *arguments):
        self.gavel("test", *arguments, "--csv", "marks.csv")
        with open(self.folder / "marks.csv", encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def test_each_submission_has_a_row_whatever_became_of_the_others(self):
        for name, source in {"1/a.c": "oops", "2/a.py": RIGHT, "3/a.py": SQUARE, "4/a.docx": "?"}.items():
            self.write({f"class/{name}": source})
        rows = self.rows("class")
        self.assertEqual([(row["path"], row["verdict"], row["passed"], row["total"]) for row in rows],
                         [("class/1/a.c", "CE", "0", "2"), ("class/2/a.py", "AC", "2", "2"),
                          ("class/3/a.py", "WA", "1", "2")])
        self.assertIn("error", rows[0]["message"])
        self.assertEqual(rows[0]["cpu_ms"], "")
        self.assertGreater(int(rows[1]["memory_kib"]), 0)
        self.assertEqual(rows[2]["first_failure"], "3")

    def test_names_stay_text_in_a_spreadsheet(self):
        cells = {"=1+1.py": "'=1+1.py", "@a.py": "'@a.py", " +a.py": " '+a.py", "a;=1.py": "a;'=1.py",
                 'a,"b"\nc.py': 'a,"b"\nc.py', "숙제.py": "숙제.py"}
        for name in cells:
            self.write({name: RIGHT})
        self.assertEqual(sorted(row["path"] for row in self.rows(*cells)), sorted(cells.values()))
        self.assertTrue((self.folder / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbfpath,language,verdict,"))

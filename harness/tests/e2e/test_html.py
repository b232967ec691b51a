"""The --html report, in a real browser."""

import unittest

from browser import Browser
from support import PRINT_SUM, SUM_C, SUM_TESTS, GavelTest, c_program
from test_audit import WITHOUT_TIES, write_problem

WRONG_ON_LARGE = c_program(r'printf("%ld\n", a + b + (a > 100));')
TWO_TESTS = {**SUM_TESTS, "tests/2.in": "700 800\n", "tests/2.ans": "1500\n"}


class HtmlTest(GavelTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def setUp(self):
        super().setUp()
        self.page = self.folder / "report.html"
        self.texts = self.browser.texts
        self.write({"right.c": SUM_C, "wrong.c": WRONG_ON_LARGE})

    def tearDown(self):
        self.assertEqual(self.browser.faults, [])

    def show(self, *arguments, status=None):
        run = self.gavel(*arguments, "--html", self.page, status=status)
        self.browser.open(self.page)
        return run

    def show_two_solutions(self):
        self.write(TWO_TESTS)
        self.show("test", "right.c", "wrong.c", "--tests", "tests", status=1)

    def test_a_click_shows_the_input_and_the_difference(self):
        self.show_two_solutions()
        self.assertEqual(self.texts(".grid td"), ["✓", "✓", "✓", "W"])
        self.browser.click(".grid td", 0)
        self.assertEqual((self.texts(".input .text"), self.texts("mark")), (["1 2"], []))
        self.browser.click(".grid td", 3)
        self.assertEqual((self.texts(".input .text"), self.texts("mark")), (["700 800"], ["1500", "1501"]))
        self.browser.click(".close")
        self.assertEqual(self.texts(".detail"), [])

    def test_the_keyboard_reaches_every_cell(self):
        self.show_two_solutions()
        self.browser.call("Input.dispatchKeyEvent", type="keyDown", key="Tab", windowsVirtualKeyCode=9)
        self.browser.press("ArrowUp", "ArrowLeft", "ArrowLeft")
        self.assertEqual(self.texts(".input .text"), ["1 2"])
        self.browser.press("ArrowRight", "ArrowDown")
        self.assertEqual(self.texts(".found mark"), ["1501"])
        self.browser.press("Escape")
        self.assertEqual(self.texts(".detail"), [])

    def test_it_fits_a_phone_and_follows_the_colour_scheme(self):
        self.show_two_solutions()
        background = "getComputedStyle(document.body).backgroundColor"
        light = self.browser.evaluate(background)
        self.browser.open(self.page, width=360, scheme="dark")
        self.assertNotEqual(self.browser.evaluate(background), light)
        self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 360)

    def test_markup_stays_text(self):
        name, output = "<img src=x onerror=alert(1)>", "</script><!--<script><img>{{{script}}}&amp;"
        self.write({f"{name}.c": c_program(f'puts("{output}\\xff");'),
                    f"tests/{name}.in": f"1 2 {output}\n", f"tests/{name}.ans": "3\n"})
        self.show("test", f"{name}.c", "--tests", "tests", status=1)
        self.browser.click(".grid td")
        self.assertEqual(self.texts(".grid .name, .grid .test"), [name, f"{name}.c"])
        self.assertEqual(self.texts(".input .text"), [f"1 2 {output}"])
        self.assertEqual(self.texts(".found .text")[0].lower(), output + r"\xff")
        self.assertEqual(self.browser.evaluate("[document.images.length, document.scripts.length]"), [0, 2])

    def test_a_huge_output_makes_a_small_page(self):
        self.write({**SUM_TESTS, "loud.c": c_program('for (int i = 0; i < 3000000; ++i) fputs("<<<<<<<<<<", stdout);')})
        self.show("test", "loud.c", "--tests", "tests", status=1)
        self.assertLess(self.page.stat().st_size, 100_000)
        self.assertRegex(self.texts(".found .text")[0], "^<+…$")

    def test_many_tests_come_in_pages_and_a_cell_says_when_its_output_was_left_out(self):
        for i in range(60):
            self.write({f"tests/{i}.in": f"{200 + i} 1\n", f"tests/{i}.ans": f"{201 + i}\n"})
        self.show("test", "wrong.c", "--tests", "tests", "--run-all", status=1)
        self.browser.click(".pages button", 1)
        self.assertEqual(self.texts(".grid td"), ["W"] * 10)
        self.browser.click(".grid td", 9)
        self.assertEqual(self.texts(".input .text"), ["259 1"])
        self.assertIn("left out", self.texts(".detail")[0])

    def test_judge_shows_what_catches_a_wrong_solution(self):
        self.write({"testdata/sum/problem.yaml": "reference: accepted/right.c\n",
                    "testdata/sum/samples/large.in": "700 800\n", "testdata/sum/samples/large.ans": "1500\n",
                    "solutions/sum/accepted/right.c": SUM_C, "solutions/sum/wrong_answer/wrong.c": WRONG_ON_LARGE})
        self.show("judge", status=0)
        self.assertEqual(self.texts(".card:not(#summary) .list td"),
                         ["wrong_answer/wrong.c", "only 1", "samples/large"])
        self.assertIn("samples/large: WA", self.texts(".strip .ring")[0])

    def test_a_compile_error_and_a_refusal_are_shown(self):
        self.write({**SUM_TESTS, "broken.c": c_program("misspelt;")})
        self.show("test", "broken.c", "--tests", "tests", status=1)
        self.assertIn("misspelt", self.texts("pre")[0])
        self.page.unlink()
        self.show("test", "absent.c", "--tests", "tests", status=2)
        self.assertIn("absent.c", self.texts(".diagnostic")[0])

    def test_stress_shows_the_shrunk_input(self):
        self.show("stress", "wrong.c", "--ref", "right.c", "--spec", "a:1..1000 b:1..1000", "--seed", 1, status=1)
        self.assertEqual((self.texts(".input .text"), self.texts("mark")), (["101 1"], ["102", "103"]))

    def test_bench_plots_the_ratio_with_its_interval(self):
        self.write({**SUM_TESTS, "slow.c": c_program("for (volatile int i = 0; i < 50000000; ++i);" + PRINT_SUM)})
        (comparison,) = self.show("bench", "right.c", "slow.c", "--tests", "tests").report["bench"]["comparisons"]
        (shown,) = self.texts(".strip .number")
        self.assertAlmostEqual(float(shown.rstrip("×")), comparison["ratio"], delta=0.006)
        self.assertEqual(len(self.texts(".strip .interval")), 1)

    def test_bench_shows_why_a_solution_was_not_timed(self):
        self.write(TWO_TESTS)
        self.show("bench", "right.c", "wrong.c", "--tests", "tests", status=1)
        self.assertEqual((self.texts(".input .text"), self.texts("mark")), (["700 800"], ["1500", "1501"]))

    def test_growth_plots_each_size(self):
        run = self.show("bench", "right.c", "--growth", "--spec", "n:2..100; a[n]:1..9", status=0)
        self.assertEqual(len(self.texts(".plot .dot")), len(run.report["bench"]["growth"][0]["points"]))

    def test_history_plots_each_save(self):
        self.write(SUM_TESTS)
        for name in ("first", "second"):
            self.gavel("bench", "right.c", "--tests", "tests", "--save", name, status=0)
        self.show("history", status=0)
        self.assertEqual([title.split()[0].rstrip(":") for title in self.texts(".plot .dot")], ["first", "second"])

    def test_the_summary_leads_to_each_problem_and_names_the_solution_nearest_its_limit(self):
        spin = "for (volatile int i = 0; i < 100000000; ++i);"
        for name, source in [("quick", SUM_C), ("slow", c_program(spin + PRINT_SUM))]:
            self.write({f"testdata/{name}/1.in": "1 2\n", f"solutions/{name}/accepted/{name}.c": source})
        self.show("judge", status=0)
        self.assertRegex(self.texts(".nearest")[0], r"slow\.c, .* of 2 s \(\d+%\), in slow")
        self.browser.click("#summary a", 1)
        self.assertEqual((self.texts("#summary a"), self.texts(":target")), (["quick", "slow"], ["slow"]))

    def test_a_promised_interactive_failure_shows_its_dialogue(self):
        self.write({"testdata/p/problem.yaml": "interactor: ask.py\n", "testdata/p/1.in": "\n",
                    "checkers/ask.py": "print('ping', flush=True)\nraise SystemExit(input() != 'pong')\n",
                    "solutions/p/wrong_answer/echo.py": "print(input())\n"})
        self.show("judge", status=0)
        self.browser.click(".grid td")
        self.assertIn("< ping\n> ping", self.texts(".detail pre")[0])

    def test_under_a_checker_the_answer_is_only_one_of_the_valid_ones(self):
        self.write({**SUM_TESTS, "never.py": "raise SystemExit(1)\n"})
        self.show("test", "right.c", "--checker", "never.py", status=1)
        self.assertEqual(self.texts(".expected h4"), ["One valid answer"])

    def test_the_score_table_explains_a_skipped_group_and_fits_a_phone(self):
        groups = [f"{{name: subtask{i}, tests: '{1 + (i == 2)}', points: 10, needs: [{f'subtask{i - 1}' * (i > 1)}]}}"
                  for i in range(1, 7)]
        self.write({**TWO_TESTS, "tests/problem.yaml": f"groups: [{', '.join(groups)}]\n"})
        self.show("test", "wrong.c", status=1)
        self.browser.open(self.page, width=390)
        self.assertEqual(self.texts(".scores tr:last-child td")[1:5], ["10", "10", "WA", "skipped: needs subtask2"])
        edges = "[...document.querySelectorAll('.scores td')].map(cell => cell.getBoundingClientRect().right)"
        self.assertLessEqual(max(self.browser.evaluate(edges)), 390)
        self.browser.click(".scores ~ details summary", 1)
        self.assertEqual(self.texts(".members"), ["2"])

    def test_a_name_takes_the_keyboard_an_input_is_copied_and_escape_works_anywhere(self):
        self.show_two_solutions()
        self.browser.call("Input.dispatchKeyEvent", type="keyDown", key="Tab", windowsVirtualKeyCode=9)
        self.assertEqual(self.texts(":focus .name"), ["right.c"])
        self.browser.call("Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
        self.browser.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.browser.click(".copy")
        self.wait_until(lambda: self.texts(".copy") != ["Copy"], "the button answers")
        self.assertEqual(self.browser.evaluate("navigator.clipboard.readText()").strip(), "700 800")
        self.browser.click("h1")
        self.browser.press("Escape")
        self.assertEqual(self.texts(".detail"), [])

    def test_printing_cuts_nothing(self):
        for i in range(60):
            self.write({f"tests/{i}.in": f"{200 + i} 1\n" + "filler\n" * 30, f"tests/{i}.ans": f"{201 + i}\n"})
        self.show("test", "wrong.c", "--tests", "tests", status=1)
        self.browser.open(self.page, width=700)
        self.browser.evaluate("dispatchEvent(new Event('beforeprint'))")
        self.browser.call("Emulation.setEmulatedMedia", media="print")
        self.addCleanup(self.browser.call, "Emulation.setEmulatedMedia", media="")
        self.assertEqual(self.texts(".grid td"), ["W"] * 60)
        self.assertEqual(self.browser.evaluate("""[...document.querySelectorAll("html, main *:not(svg)")].filter(node =>
            (node.matches("html") || getComputedStyle(node).overflowX !== "visible")
            && node.scrollWidth > node.clientWidth
            || getComputedStyle(node).overflowY !== "visible" && node.scrollHeight > node.clientHeight).length"""), 0)

    def test_an_audit_shows_the_changed_line_with_its_input(self):
        write_problem(self, pairs=WITHOUT_TIES)
        self.show("audit", "--seed", 1, status=1)
        self.assertEqual(self.texts(".change .text"), [f"print('YES' if a {sign} b else 'NO')" for sign in (">=", ">")])
        self.assertEqual(self.texts(".input .text"), ["1 1"])

    def test_a_class_shows_the_spread_the_hardest_tests_and_the_grid(self):
        self.write({**TWO_TESTS, "class/a.c": SUM_C, "class/b.c": WRONG_ON_LARGE, "class/c.c": WRONG_ON_LARGE})
        self.show("mark", "class", "--tests", "tests", status=0)
        self.assertEqual(self.texts(".spread .number"), ["1", "2", "0"])
        self.assertEqual(self.texts(".hardest .name, .hardest .number"), ["2", "2 of 3"])
        self.assertEqual(self.texts(".grid td"), ["✓", "✓", "✓", "W", "✓", "W"])

    def test_a_profile_is_drawn_as_a_flame_graph(self):
        spin = "static void spin(void) { for (volatile int i = 0; i < 500000; ++i); }"
        self.write({**SUM_TESTS, "slow.c": c_program("spin();" + PRINT_SUM, spin)})
        self.show("bench", "right.c", "slow.c", "--profile", "--metric", "instructions", status=1)
        self.assertIn("spin", self.texts(".flame .bad"))


if __name__ == "__main__":
    unittest.main()

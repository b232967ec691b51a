"""Polygon packages, with tiny programs that follow testlib's conventions."""

from support import PRINT_SUM, SUM_C, SUM_PY, GavelTest, c_program

CHECKER = """import sys
found, wanted = (open(path).read().split() for path in sys.argv[2:4])
if found == ["half"]:
    print("points 50", file=sys.stderr)
    sys.exit(7)
sys.exit(0 if found == wanted else 1 if found else 2)
"""
MANUAL = '<test method="manual"/>'
WRONG_ABOVE_9 = "a, b = map(int, input().split())\nprint(a + b if a < 10 else 0)\n"


def source(path):
    return f'<source path="{path}" type="{"c.gcc" if path.endswith(".c") else "python.3"}"/>'


class PolygonTest(GavelTest):
    def package(self, tests, files, solutions=None, groups="", judging="", assets="", resources=""):
        """The tests are on line 6 and the following ones. `solutions` maps a name to its tag and text."""
        solutions = {"main.c": ("main", SUM_C), **(solutions or {})}
        tagged = "".join(f'<solution tag="{tag}">{source("solutions/" + name)}</solution>'
                         for name, (tag, _) in solutions.items())
        xml = "\r\n".join([
            f'<problem><judging {judging}><testset name="tests">',
            "<time-limit>2500</time-limit><memory-limit>268435456</memory-limit>",
            "<input-path-pattern>tests/%02d</input-path-pattern>",
            "<answer-path-pattern>tests/%02d.a</answer-path-pattern>",
            "<tests>", *tests, f"</tests><groups>{groups}</groups></testset></judging>",
            f"<files><resources>{resources}</resources>",
            f"<executables><executable>{source('files/gen.py')}</executable></executables></files>",
            f"<assets><checker>{source('files/check.py')}</checker>{assets}",
            f"<solutions>{tagged}</solutions></assets></problem>"])
        files = {"problem.xml": xml, "files/check.py": CHECKER, "files/gen.py": "import sys\nprint(*sys.argv[1:])\n",
                 **{f"solutions/{name}": text for name, (_, text) in solutions.items()}, **files}
        self.write({f"sum/{name}": text for name, text in files.items()})

    def scores(self, run):
        return {solution["path"].split("/")[-1]: solution["score"] for solution in run.solutions}

    def test_a_standard_package_is_generated_and_judged_by_its_tags(self):
        self.package([MANUAL, '<test cmd="gen 20 2" method="generated"/>'], {"tests/01": "1 2\r\n"}, {
            "off.py": ("wrong-answer", WRONG_ABOVE_9), "mute.py": ("presentation-error", ""),
            "crash.py": ("rejected", "1 / 0"), "near.py": ("time-limit-exceeded-or-accepted", SUM_PY),
            "draft.py": ("do-not-run", "(")})
        run = self.gavel("judge", "sum", status=0)
        self.assertEqual(run.verdicts,
                         {"main.c": "AC", "off.py": "WA", "mute.py": "PE", "crash.py": "RE", "near.py": "AC"})
        self.assertEqual(run.report["problems"][0]["limits"]["time_ms"], 2500)

    def test_a_full_package_uses_its_files_and_a_false_tag_fails(self):
        self.package(['<test cmd="absent 1" method="generated"/>'], {"tests/01": "1 2\r\n", "tests/01.a": "3\r\n"},
                     {"right.py": ("wrong-answer", SUM_PY)})
        self.assertEqual(self.gavel("judge", "sum", status=1).verdicts, {"main.c": "AC", "right.py": "AC"})

    def test_one_generator_writes_several_tests(self):
        self.package([f'<test cmd="gen" from-file="{number}"/>' for number in (1, 2)],
                     {"files/gen.py": "open('1', 'w').write('1 2')\nopen('02', 'w').write('30 4')\n"})
        run = self.gavel("test", self.write_file("off.py", WRONG_ABOVE_9), "--problem", "sum", status=1)
        self.assertEqual(run.test_verdicts, ["AC", "WA"])

    def test_a_validator_is_told_the_group_and_sees_lf(self):
        validator = ("import sys\ntext = sys.stdin.buffer.read()\n"
                     "sys.exit(3 * (b'\\r' in text or sys.argv[-1] == 'small' and len(text) > 4))\n")
        self.package(['<test group="small"/>', '<test group="large"/>', '<test group="small"/>'],
                     {"tests/01": "1 2\r\n", "tests/02": "10 2\r\n", "tests/03": "10 2\r\n", "files/val.py": validator},
                     assets=f"<validators><validator>{source('files/val.py')}</validator></validators>")
        run = self.assert_refused(["judge", "sum"], "test 03", file="sum/tests/03")
        self.assertEqual(len(run.diagnostics("error")), 1)

    def test_groups_pay_by_policy_and_dependency(self):
        tests = [f'<test cmd="gen {a} 1" group="{group}" points="{points}"/>' for a, group, points in
                 [(1, "each", 10), (11, "each", 10), (2, "whole", 30), (12, "whole", 0), (3, "last", 50)]]
        groups = ('<group name="each" points-policy="each-test"/><group name="whole" points-policy="complete-group"/>'
                  '<group name="last" points-policy="complete-group">'
                  '<dependencies><dependency group="whole"/></dependencies></group>')
        self.package(tests, {}, {"off.py": ("wrong-answer", WRONG_ABOVE_9), "half.py": ("accepted", "print('half')")},
                     groups, 'treat-points-from-checker-as-percent="true"')
        self.assertEqual(self.scores(self.gavel("judge", "sum", status=0)),
                         {"main.c": 100, "off.py": 10, "half.py": 50})

    def test_a_grader_is_built_into_the_jurys_and_the_users_solutions(self):
        function = "long add(long a, long b) { return a + b; }\n"
        grader = c_program(r'printf("%ld\n", add(a, b));', "#include <add.h>")
        self.package([MANUAL], {"tests/01": "1 2\n", "files/grader.c": grader, "files/add.h": "long add(long, long);"},
                     {"main.c": ("main", function)},
                     resources='<file path="files/add.h"/><file path="files/grader.c" for-types="c.*"><stages>'
                               '<stage name="compile"/></stages><assets><asset name="solution"/></assets></file>')
        run = self.gavel("test", self.write_file("mine.c", function.replace("+", "*")), "--problem", "sum", status=1)
        self.assertEqual(run.test_verdicts, ["WA"])

    def test_named_files_stand_in_for_the_streams(self):
        program = "open('out.txt', 'w').write(str(sum(map(int, open('in.txt').read().split()))))"
        self.package([MANUAL], {"tests/01": "1 2\n", "tests/01.a": "3\n"}, judging='input-file="in.txt" '
                     'output-file="out.txt"')
        self.gavel("test", self.write_file("files.py", program), "--problem", "sum", status=0)

    def test_the_checker_judges_what_the_interactor_wrote(self):
        interactor = ("import sys\nprint(open(sys.argv[1]).read(), flush=True)\n"
                      "open(sys.argv[2], 'w').write(input())\n")
        self.package([MANUAL], {"tests/01": "10 2\n", "files/talk.py": interactor},
                     {"main.c": ("main", c_program(PRINT_SUM)), "off.py": ("wrong-answer", WRONG_ABOVE_9)},
                     assets=f"<interactor>{source('files/talk.py')}</interactor>")
        self.assertEqual(self.gavel("judge", "sum", status=0).verdicts, {"main.c": "AC", "off.py": "WA"})

    def test_the_checker_is_not_dropped_in_silence(self):
        self.package([MANUAL], {"tests/01": "1 2\n", "tests/01.a": "3\n", "files/check.py": "# Any output will do.\n"})
        self.write({"other.py": "print(4)\n"})
        run = self.gavel("test", "other.py", "--tests", "sum/tests", status=1)
        self.assertEqual([each["help"] for each in run.diagnostics("warning")], ["use --problem sum"])
        (self.folder / "testdata").mkdir()
        (self.folder / "sum").rename(self.folder / "testdata/sum")
        self.gavel("test", "other.py", "--problem", "testdata/sum", status=0)
        self.write({"solutions/sum/accepted/own.py": SUM_PY})
        self.assertEqual(self.gavel("judge", status=0).verdicts, {"own.py": "AC"})

    def test_a_missing_test_is_named_and_the_rest_are_judged(self):
        self.package([MANUAL, MANUAL], {"tests/01": "1 2\n"})
        run = self.assert_refused(["judge", "sum"], "tests/02", file="sum/problem.xml", line=7)
        self.assertEqual(run.test_verdicts, ["AC"])

    def test_all_faults_are_listed_at_once(self):
        self.package([MANUAL, '<test cmd="nothing 1"/>'], {"tests/01": "1 2\n"}, {"odd.py": ("acepted", SUM_PY)},
                     '<group name="a"><dependencies><dependency group="a"/></dependencies></group>', 'run-count="2"')
        (self.folder / "sum/files/check.py").unlink()
        errors = self.gavel("judge", "sum", status=2).diagnostics("error")
        self.assertEqual(sorted(error["line"] for error in errors), [1, 7, 8, 11, 12], errors)

    def test_broken_xml_and_paths_that_leave_the_package_are_refused(self):
        self.package([MANUAL], {"tests/01": "1 2\n"})
        xml = (self.folder / "sum/problem.xml").read_text()
        for old, new, word, line in [("<tests>", "<tests <", "not XML", 5), ("tests/%02d<", "%s<", "pattern", 3),
                                     ("tests/%02d<", "../%02d<", "inside the package", 6)]:
            with self.subTest(new):
                self.write({"sum/problem.xml": xml.replace(old, new)})
                self.assert_refused(["judge", "sum"], word, file="sum/problem.xml", line=line)

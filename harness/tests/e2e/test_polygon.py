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
        self.package(tests, {}, {"off.py": ("wrong-answer", WRONG_ABOVE_9), "half.py": ("rejected", "print('half')")},
                     groups, 'treat-points-from-checker-as-percent="true"')
        self.assertEqual(self.scores(self.gavel("judge", "sum", status=0)),
                         {"main.c": 100, "off.py": 10, "half.py": 25})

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

    def test_a_users_source_cannot_include_the_jurys_headers(self):
        self.package([MANUAL], {"tests/01": "1 2\n", "files/solver.h": SUM_C},
                     resources='<file path="files/solver.h"/>')
        for name in ("solver.h", "sum/files/solver.h"):
            run = self.gavel("test", self.write_file("mine.c", f'#include "{name}"\n'), "--problem", "sum", status=1)
            self.assertEqual(run.solution["verdict"], "CE")

    def test_another_accepted_solution_answers_for_a_main_one_that_does_not_compile(self):
        self.package([MANUAL], {"tests/01": "10 2\n"}, {"main.c": ("main", "?"), "sum.py": ("accepted", SUM_PY),
                                                        "off.py": ("wrong-answer", WRONG_ABOVE_9)})
        run = self.gavel("judge", "sum", status=2)
        self.assertEqual(run.verdicts, {"main.c": "CE", "sum.py": "AC", "off.py": "WA"})

    def test_a_scorer_turns_the_tests_passed_into_the_score(self):
        self.package(['<test cmd="gen 11 1"/>', '<test cmd="gen 1 1"/>', '<test cmd="gen 2 1"/>'],
                     {"files/score.py": "print(int(input()) ** 2)"}, {"off.py": ("wrong-answer", WRONG_ABOVE_9)},
                     assets=f"<scorer>{source('files/score.py')}</scorer>")
        self.assertEqual(self.scores(self.gavel("judge", "sum", status=0)), {"main.c": 9, "off.py": 4})

    def test_what_could_change_a_score_and_cannot_be_run_is_an_error(self):
        for assets, word in (('<scorer type="ejudge"/>', "ejudge"), ("<arbiter/>", "arbiter")):
            self.package([MANUAL], {"tests/01": "1 2\n"}, assets=assets)
            self.assert_refused(["judge", "sum"], word)

    def test_a_test_with_no_value_takes_the_checkers_points_after_its_log(self):
        checker = "import sys\nprint('read 9 points\\npoints 2.5 fair', file=sys.stderr)\nsys.exit(7)\n"
        self.package(['<test cmd="gen 1 1"/>', '<test cmd="gen 2 1"/>'], {"files/check.py": checker})
        self.assertEqual(self.scores(self.gavel("judge", "sum", status=0)), {"main.c": 5})

    def test_an_interactors_points_stand_when_the_checker_accepts(self):
        talk = ("import sys\nprint('1 2', flush=True)\nopen(sys.argv[2], 'w').write(input())\n"
                "print('points 4', file=sys.stderr)\nsys.exit(7)\n")
        self.package(['<test points="10"/>'], {"tests/01": "", "tests/01.a": "3\n", "files/talk.py": talk},
                     assets=f"<interactor>{source('files/talk.py')}</interactor>")
        self.assertEqual(self.scores(self.gavel("judge", "sum", status=1)), {"main.c": 4})

    def test_an_extra_tag_is_a_promise_for_its_group(self):
        self.package(['<test cmd="gen 1 1" group="low"/>', '<test cmd="gen 11 1" group="high"/>'], {},
                     {"off.py": ("rejected", WRONG_ABOVE_9)})
        xml = (self.folder / "sum/problem.xml").read_text()
        for group, tag, status in (("low", "accepted", 0), ("high", "accepted", 1), ("high", "wrong-answer", 0),
                                   ("low", "wrong-answer", 1)):
            extra = f'<extra-tags><extra-tag group="{group}" tag="{tag}"/></extra-tags>'
            self.write({"sum/problem.xml": xml.replace('tag="rejected">', 'tag="rejected">' + extra)})
            self.gavel("judge", "sum", status=status)

    def test_resources_reach_a_generator_and_a_solutions_folder(self):
        self.package(['<test cmd="gen"/>'], {"files/gen.py": "import sizes\nprint(sizes.N, 1)",
                                             "files/sizes.py": "N = 4", "files/zero.txt": "0"},
                     {"reads.py": ("accepted", "assert open('zero.txt').read() == '0'\n" + SUM_PY)},
                     resources='<file path="files/sizes.py"/><file path="files/zero.txt" for-types="*"><stages>'
                               '<stage name="run"/></stages><assets><asset name="solution"/></assets></file>')
        self.gavel("judge", "sum", status=0)

"""Bad input, interruption, and what a person sees."""

import json
import os
import re
import shlex
import shutil
import signal

from support import SUM_C, SUM_TESTS, GavelTest, c_program, processes_mentioning

SETTINGS = "testdata/sum/problem.yaml"
TEST = ["test", "a.c", "--tests", "tests"]


class CommandLineTest(GavelTest):
    def setUp(self):
        super().setUp()
        self.write({**SUM_TESTS, "a.c": SUM_C, "testdata/sum/samples/1.in": "1 2\n",
                    "testdata/sum/samples/1.ans": "3\n", "solutions/sum/accepted/a.c": SUM_C})


class BadInput(CommandLineTest):
    def test_missing_files(self):
        for arguments in (["test", "absent"], ["test", "a.c", "--tests", "absent"], ["judge", "absent"],
                          ["compare", "absent", "tests/1.ans"], [*TEST, "--prebuilt", "absent"]):
            with self.subTest(arguments):
                self.assert_refused(arguments, file="absent")

    def test_a_time_limit_that_looks_like_milliseconds_draws_a_warning(self):
        (warning,) = self.gavel(*TEST, "--time-limit", 2000, status=0).diagnostics("warning")
        self.assertIn("--time-limit 2000ms", warning["help"])

    def test_a_thing_of_the_wrong_kind_gets_the_right_advice(self):
        self.write({"s.spec": "n:1..9"})
        shutil.make_archive(self.folder / "t", "zip", self.folder / "tests")
        self.assert_refused(["gen", "--spec", "s.spec"], "@s.spec")
        self.assert_refused(["test", "a.c", "t.zip"], "--tests", file="t.zip")
        self.assert_refused(["judge", "t.zip"], "--tests", file="t.zip")
        self.assertNotIn("did you mean", self.assert_refused(["validate", "s.spec", "--validator", "a.c"]).stderr)
        self.folder /= "solutions/sum"
        self.assert_refused(["new", "other"], "inside a problem set")

    def test_bad_options(self):
        for option, value in (("--time-limit", "soon"), ("--memory-limit", "0"), ("--jobs", "0"),
                              ("--protocol", "other"), ("--only", "99")):
            with self.subTest(option):
                self.assert_refused([*TEST, option, value], value)
        self.assert_refused([*TEST, "--time-limt=2"], "--time-limt")

    def test_an_unknown_command(self):
        self.assertIn("judge", self.gavel("jugde", status=2, report=False).stderr)

    def test_an_unknown_language(self):
        self.write({"a.xyz": ""})
        self.assert_refused(["test", "a.xyz", "--tests", "tests"], ".cpp", file="a.xyz")

    def test_a_missing_compiler_is_not_a_compile_error(self):
        self.env["PATH"] = str(self.private)
        run = self.gavel(*TEST, status=2)
        self.assertNotIn("CE", run.verdicts.values())
        self.assertRegex(run.stdout + run.stderr, "install.*gcc")

    def test_bad_settings_name_their_line(self):
        for text, word in (("name: a\nlimits: time: 1\n", "YAML"), ("name: a\nlimts: {time: 1}\n", "'limits'"),
                           ("limits:\n  tme: 1\n", "'time'"), ("limits:\n  time: soon\n", "soon"),
                           ("name: a\nreference: accepted/b.c\n", "accepted/a.c")):
            with self.subTest(text):
                self.write({SETTINGS: text})
                run = self.assert_refused(["judge"], word, file=SETTINGS, line=2)
                self.assertIn(f"{SETTINGS}:2", run.stderr)

    def test_a_mistyped_promise(self):
        self.write({"solutions/sum/wrong_anwser/a.c": SUM_C})
        self.assert_refused(["judge"], "wrong_answer", file="solutions/sum/wrong_anwser")

    def test_a_crashing_generator(self):
        self.write({SETTINGS: "generate: [{name: big, generator: g.py}]\n", "generators/sum/g.py": "exit('no luck')"})
        self.assert_refused(["judge"], "big/1", "no luck", file="generators/sum/g.py")

    def test_a_crashing_checker(self):
        self.write({SETTINGS: "checker: c.py\n", "checkers/c.py": "1 / 0"})
        self.assert_refused(["judge"], "checker", "samples/1", "ZeroDivisionError")

    def test_a_reference_that_fails_a_sample(self):
        self.write({"testdata/sum/samples/1.ans": "4\n", "testdata/sum/more/1.in": "2 2\n"})
        self.assert_refused(["judge"], "reference", "samples/1", file="solutions/sum/accepted/a.c")


class Output(CommandLineTest):
    def test_json_on_standard_output_stands_alone_and_is_valid_whatever_was_printed(self):
        self.write({"a.c": c_program(r'puts("\xff\x1b[2J\"");')})
        run = self.gavel(*TEST, "--json", "-", status=1, report=False)
        self.assertEqual(json.loads(run.stdout)["problems"][0]["solutions"][0]["verdict"], "WA")
        self.assertNotIn("\x1b", str(self.gavel(*TEST, status=1)))

    def test_a_failure_shows_its_evidence_cut_to_fit(self):
        self.write({"a.c": c_program(r'fputs("my note", stderr); for (int i = 0; i < 99999; ++i) printf("777 ");'),
                    "tests/1.in": "1200 34\n", "tests/1.ans": "1234\n"})
        shown = self.gavel(*TEST, status=1).stdout
        for part in ("1200 34", "1234", "777", "my note"):
            self.assertIn(part, shown)
        self.assertLess(len(shown), 5000)

    def rerun(self, *arguments):
        shown = self.gavel(*arguments, status=1).stdout
        return self.gavel(*shlex.split(re.search(r"rerun\s+gavel (.*)", shown)[1]), status=1)

    def test_the_rerun_command_keeps_the_options_and_quotes_names(self):
        self.write({"it's mine.c": SUM_C, "tests/odd one.in": "2 2\n", "tests/odd one.ans": " 4\n"})
        run = self.rerun("test", "it's mine.c", "--tests", "tests", "--checker", "exact")
        self.assertEqual([(test["name"], test["verdict"]) for test in run.solution["tests"]], [("odd one", "PE")])

    def test_the_rerun_command_regenerates_a_generated_test(self):
        self.write({SETTINGS: "generate: [{name: big, generator: g.py, count: 10}]\n",
                    "generators/sum/g.py": "import sys\nprint(sys.argv[1], 1)\n",
                    "solutions/sum/accepted/three.py": "print(3)"})
        first = self.gavel("judge", status=1).solutions[-1]["tests"][1]
        (again,) = self.rerun("judge").solution["tests"]
        self.assertEqual((again["name"], again["message"]), ("big/1", first["message"]))


class Interruption(CommandLineTest):
    def test_ctrl_c_ends_every_run(self):
        marker = f"{self.private.name}-sleeper"
        self.write({"a.py": "import time\ntime.sleep(600)\n",
                    "marked.yaml": json.dumps({"python": {"run": ["python3", "{dir}/{entry}", marker]}})})
        process = self.start("test", "a.py", "--tests", "tests", "--time-limit", "300", "--languages", "marked.yaml")
        self.wait_until(lambda: processes_mentioning(marker), "the solution runs")
        # A terminal signals the whole process group.
        os.killpg(process.pid, signal.SIGINT)
        run = self.finish(process, status=130)
        self.assertEqual(processes_mentioning(marker), [])
        self.assertNotIn("RE", run.verdicts.values())

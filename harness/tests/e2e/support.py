"""What the end-to-end tests share. GAVEL names the binary, and BUILD_DIR the build folder."""

import contextlib
import functools
import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD_DIR = Path(os.environ.get("BUILD_DIR", ROOT / "build")).resolve()
GAVEL = Path(os.environ.get("GAVEL", BUILD_DIR / "harness/gavel")).resolve()
PATIENCE_SECONDS = 180
EVERY_LANGUAGE = os.environ.get("GAVEL_TEST_ALL_LANGUAGES") == "1"

# Each module runs in a process of its own, so its cases share this cache.
SHARED_CACHE = tempfile.TemporaryDirectory(prefix="gavel-test-cache-")


def c_program(body, prelude=""):
    """A C program that reads the integers a and b, and then does `body`."""
    includes = "".join(f"#include <{name}.h>\n" for name in ("stdio", "stdlib", "unistd"))
    return (f"{includes}{prelude}\nint main(void) {{\n    long a, b;\n"
            f'    if (scanf("%ld %ld", &a, &b) != 2) return 9;\n    {body}\n}}\n')


def java(body, name="Main"):
    return f"public class {name} {{ public static void main(String[] args) throws Exception {{\n{body}\n}} }}\n"


PRINT_SUM = r'printf("%ld\n", a + b);'
SUM_C = c_program(PRINT_SUM)
SUM_PY = "print(sum(map(int, input().split())))\n"
SUM_TESTS = {"tests/1.in": "1 2\n", "tests/1.ans": "3\n"}


def processes_mentioning(text):
    """The ids of the living processes whose command line holds the text."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if text.encode() in path.read_bytes():
                found.append(int(path.parent.name))
        except OSError:
            continue
    return found


def descendants(pid):
    """The ids of a process's descendants, parents first."""
    try:
        children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")).split()
    except OSError:
        return []
    return [each for child in map(int, children) for each in (child, *descendants(child))]


def processes_below(pid):
    """The names of a process's descendants."""
    names = []
    for child in descendants(pid):
        with contextlib.suppress(OSError):
            names.append(Path(f"/proc/{child}/comm").read_text().strip())
    return names


@functools.cache
def machine_report():
    # With no PATH it finds no toolchain, and so need not wait for any.
    doctor = subprocess.run([GAVEL, "doctor", "--json", "-"], env={"PATH": "/nowhere"}, capture_output=True, check=True)
    return json.loads(doctor.stdout)


class Run:
    """A finished gavel: `status`, `stdout`, `stderr`, and the JSON `report` if one was asked for."""

    def __init__(self, status, stdout, stderr, report):
        self.status, self.stdout, self.stderr, self.report = status, stdout, stderr, report

    def __str__(self):
        return f"exit status {self.status}\n{self.stdout}{self.stderr}"

    @property
    def solutions(self):
        return [solution for problem in self.report["problems"] for solution in problem["solutions"]]

    @property
    def solution(self):
        (only,) = self.solutions
        return only

    @property
    def verdicts(self):
        """By file name."""
        return {Path(solution["path"]).name: solution["verdict"] for solution in self.solutions}

    @property
    def test_verdicts(self):
        return [test["verdict"] for test in self.solution["tests"]]

    def diagnostics(self, severity):
        return [each for each in self.report["diagnostics"] if each["severity"] == severity]


class GavelTest(unittest.TestCase):
    """Each case has an empty `folder` that gavel runs in, and an `env` that it may change."""

    def setUp(self):
        temporary = tempfile.TemporaryDirectory(prefix="gavel-test-")
        self.addCleanup(temporary.cleanup)
        self.private = Path(temporary.name).resolve()
        self.folder = self.private / "work"
        self.folder.mkdir()
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("GAVEL_")}
        # The system's Python comes first, since a version manager's shim is slow to start.
        self.env.update(GAVEL_CACHE=SHARED_CACHE.name, XDG_CONFIG_HOME=str(self.private / "config"),
                        PATH="/usr/bin:" + os.environ["PATH"])

    def write(self, files):
        """Takes text or bytes by relative path."""
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def write_file(self, name, content):
        self.write({name: content})
        return self.folder / name

    def working_tiers(self):
        tiers = [tier["name"] for tier in machine_report()["tiers"] if tier["available"]]
        self.assertTrue(tiers, "this machine offers no isolation")
        return tiers

    def start(self, *arguments, report=True):
        """Starts gavel in its own process group. It does not outlive the case."""
        path = Path(tempfile.mkdtemp(dir=self.private)) / "report.json"
        command = [GAVEL, *map(str, arguments), *(["--json", path] if report else [])]
        process = subprocess.Popen(command, cwd=self.folder, env=self.env, stdin=subprocess.DEVNULL,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE, errors="replace",
                                   start_new_session=True)
        process.report_path = path
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def finish(self, process, status=None):
        stdout, stderr = process.communicate(timeout=PATIENCE_SECONDS)
        path = process.report_path
        run = Run(process.returncode, stdout, stderr, json.loads(path.read_text("utf-8")) if path.exists() else None)
        if status is not None:
            self.assertEqual(run.status, status, run)
        if run.report:
            self.assertEqual(run.report["ok"], run.status == 0, run)
        return run

    def gavel(self, *arguments, status=None, report=True):
        """Runs gavel to its end, and checks the exit status if one is given."""
        return self.finish(self.start(*arguments, report=report), status)

    def assert_refused(self, arguments, *words, file=None, line=None):
        """Expects exit status 2 and an error with a remedy, at that place and with all those words."""
        run = self.gavel(*arguments, status=2)
        error = run.diagnostics("error")[0]
        self.assertTrue(error["help"], error)
        for word in words:
            self.assertIn(word, f"{error['message']} {error['help']}")
        if file:
            self.assertEqual(os.path.normpath(error["file"]), file)
        if line:
            self.assertEqual(error["line"], line)
        return run

    def wait_until(self, condition, what):
        deadline = time.monotonic() + PATIENCE_SECONDS / 3
        while not condition():
            self.assertLess(time.monotonic(), deadline, f"gave up waiting until {what}")
            time.sleep(0.02)

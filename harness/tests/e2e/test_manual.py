"""Runs the commands that the README and the walk-throughs show, and checks the help, completions and links."""

import re
import shutil
import subprocess

from support import GAVEL, ROOT, GavelTest


def shape(line):
    """Times and sizes differ from run to run, and with them the widths of columns."""
    return " ".join(re.sub(r"[\d.]+ (ms|s|[KM]iB)\b|<?\d+%", "#", line).split())


class Manual(GavelTest):
    def setUp(self):
        super().setUp()
        (self.private / "bin").mkdir()
        (self.private / "bin/gavel").symlink_to(GAVEL)

    def shell(self, command):
        path = f"{self.private}/bin:{self.env['PATH']}"
        return subprocess.run(["bash", "-c", command], cwd=self.folder, env={**self.env, "PATH": path},
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=600)

    def follow(self, page):
        text = (ROOT / page).read_text()
        self.write(dict(re.findall(r"Save this as `(.+?)`:\n\n```\w+\n(.*?)```", text, re.S)))
        sessions = "".join(re.findall(r"```console\n(.*?)```", text, re.S))
        steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", sessions, re.M)
        self.assertTrue(steps)
        for command, shown in steps:
            done = self.shell(command)
            self.assertLess(done.returncode, 2, done.stdout)
            printed = "\n".join(map(shape, done.stdout.splitlines()))
            for line in shown.splitlines():
                self.assertIn(shape(line), printed, command)

    def test_the_readme(self):
        for part in ("testdata", "solutions", "generators", "checkers"):
            shutil.copytree(ROOT / part, self.folder / part)
        self.follow("README.md")

    def test_the_contestants_walk_through(self):
        self.follow("docs/for-contestants.md")

    def test_the_teachers_walk_through(self):
        self.follow("docs/for-teachers.md")

    def test_the_walk_through_of_batch(self):
        self.follow("docs/batch.md")

    def test_the_setters_walk_through(self):
        self.follow("docs/for-setters.md")
        self.assert_refused(["new", "big-sum"], "exists")
        self.assert_refused(["new", "../out"], "cannot name")

    def test_every_link_leads_to_a_file(self):
        for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
            for target in re.findall(r"\]\(([\w./-]+\.(?:md|png))[)#]", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")

    def test_every_option_is_in_the_manual(self):
        manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
        options = set(re.findall(r" -l ([\w-]+)", self.shell("gavel describe fish").stdout))
        self.assertIn("time-limit", options)
        self.assertEqual([name for name in options - {"help"} if f"--{name}" not in manual], [])

    def test_help_offers_only_what_a_command_can_do(self):
        self.assertIn("--server", self.shell("gavel test --help").stdout)
        self.assertNotRegex(self.shell("gavel bench --help").stdout, "--server|--insecure")

    def test_bash_completes_commands_options_and_choices(self):
        for words, expected in [("str", "stress"), ("test --wat", "--watch"), ("judge --line-ends c", "crlf")]:
            done = self.shell(f'eval "$(gavel describe bash)"; COMP_WORDS=(gavel {words}); '
                              f'COMP_CWORD={len(words.split())}; _gavel; echo "${{COMPREPLY[@]}}"')
            self.assertEqual(done.stdout, expected + "\n")

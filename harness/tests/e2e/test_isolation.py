"""What a submission and its compiler cannot do, in each tier. Each probe also runs with no isolation, to show that it
would notice a leak."""

import os
import socket
import subprocess

from support import GavelTest

PROBE = """
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>
int main(void) { %s; puts(%s ? "escaped" : "held"); }
"""


class Isolation(GavelTest):
    def setUp(self):
        super().setUp()
        for name in "12":
            self.write_file(f"tests/{name}.in", "input\n")
            self.write_file(f"tests/{name}.ans", "held\n")

    def verdict(self, tier, *args):
        run = self.gavel("test", *args, "--tests", "tests", "--isolation", tier, "-j", "1")
        self.assertEqual(run.report["isolation"], tier)
        return run.solutions[0]["verdict"]

    def assert_held(self, condition, before="", without_isolation="WA"):
        self.write_file("probe.c", PROBE % (before, condition))
        for tier in self.working_tiers():
            with self.subTest(tier):
                self.assertEqual(self.verdict(tier, "probe.c"), "AC")
        self.assertEqual(self.verdict("none", "probe.c"), without_isolation)

    def test_a_brief_run_has_every_core_and_cannot_choose_among_them(self):
        cores = len(os.sched_getaffinity(0))
        if cores == 1:
            self.skipTest("this needs two cores")
        self.write({f"tests/{name}.{end}": "held\n" for name in range(50) for end in ("in", "ans")})
        count = "cpu_set_t set; sched_getaffinity(0, sizeof set, &set)"
        self.assert_held(f"CPU_COUNT(&set) != {cores}", count, without_isolation="AC")
        self.assert_held(f"CPU_COUNT(&set) != {cores}",
                         "cpu_set_t one = {0}; CPU_SET(sched_getcpu(), &one); sched_setaffinity(0, sizeof one, &one);"
                         + count)

    def test_answers_cannot_be_read(self):
        self.assert_held(f'open("{self.folder}/tests/1.ans", O_RDONLY) >= 0')

    def test_nothing_can_be_written_outside(self):
        self.assert_held(f'creat("{self.folder}/planted", 0600) >= 0')

    def test_modes_cannot_be_changed_outside(self):
        target = self.write_file("notes", "mine")
        self.assert_held("(status.st_mode & 0777) == 0707",
                         f'struct stat status = {{0}}; chmod("{target}", 0707); stat("{target}", &status)')

    def test_the_input_cannot_be_changed(self):
        self.assert_held('write(open("/dev/stdin", O_WRONLY), "x", 1) == 1', without_isolation="AC")

    def test_a_local_port_cannot_be_reached(self):
        with socket.create_server(("127.0.0.1", 0)) as server:
            self.assert_held("connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&to, sizeof to) == 0",
                             f"struct sockaddr_in to = {{AF_INET, htons({server.getsockname()[1]}), "
                             "{htonl(INADDR_LOOPBACK)}}")

    def test_the_environment_is_not_passed_on(self):
        self.env["COURSE_KEY"] = "secret"
        self.assert_held('getenv("COURSE_KEY")', without_isolation="AC")

    def test_another_process_cannot_be_signalled_or_read(self):
        with subprocess.Popen(["sleep", "100"]) as bystander:
            try:
                self.assert_held(f'kill({bystander.pid}, 0) == 0 || fopen("/proc/{bystander.pid}/cmdline", "r")')
            finally:
                bystander.kill()

    def test_a_solution_cannot_fork_or_hide_memory(self):
        self.assert_held("child > 0", "int child = fork(); if (child == 0) _exit(0)")
        self.assert_held('memfd_create("hoard", 0) >= 0')

    def test_scratch_is_writable_and_fresh_for_each_run_however_it_was_left(self):
        self.assert_held("!fresh", """
            int fresh = mkdir("nest", 0700) == 0;
            for (int depth = 0; depth < 60 && chdir("nest") == 0; depth++) mkdir("nest", 0700);
            mkdir("shut", 0)""", without_isolation="AC")

    def test_scratch_space_is_limited(self):
        self.write_file("fill.c", PROBE % ("""
            static char block[1 << 20];
            char name[16];
            for (int i = 0; i < 300; i++) {
                sprintf(name, "%d", i);
                if (write(creat(name, 0600), block, sizeof block) != sizeof block) return 1;
                usleep(1000);
            }""", "0"))
        for tier in self.working_tiers():
            self.assertEqual(self.verdict(tier, "fill.c", "--time-limit", "10"), "RE")

    def test_the_compiler_sees_headers_but_no_answer_and_no_other_submission(self):
        self.write_file("class/a/util.h", "int util;\n")
        self.write_file("class/b/util.h", "int other;\n")
        self.write_file("class/b/main.c", "int main(void) {}\n")
        self.write_file("tests/blank.ans", "\n")
        self.write_file("tests/blank.in", "\n")
        (self.folder / "class/a/alias.h").symlink_to(self.folder / "tests/blank.ans")
        for header, verdict in [("util.h", "WA"), ("../b/util.h", "CE"), ("../../tests/blank.ans", "CE"),
                                ("alias.h", "CE"), (self.folder / "tests/blank.ans", "CE")]:
            self.write_file("class/a/main.c", f'#include "{header}"\nint main(void) {{}}\n')
            for tier in self.working_tiers():
                with self.subTest(header=header, tier=tier):
                    self.assertEqual(self.verdict(tier, "class"), verdict)

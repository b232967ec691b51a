"""Who is blamed when a solution and its interactor fail in different orders."""

from support import GavelTest

HEADERS = "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n#include <unistd.h>\n"
# Sends a number, and wants its double back. It answers a wrong reply with -1.
INTERACTOR = HEADERS + r"""
int main(int argc, char **argv) {
    int asked, got;
    if (argc < 3 || fscanf(fopen(argv[1], "r"), "%d", &asked) != 1) return 3;
    BEFORE;
    printf("%d\n", asked);
    fflush(stdout);
    if (scanf("%d", &got) != 1) return 1;
    printf("%d\n", got == 2 * asked ? 0 : -1);
    fflush(stdout);
    fprintf(fopen(argv[2], "w"), "%d\n", got);
    usleep(20000);
    return got != 2 * asked;
}
"""


def solution(body):
    return HEADERS + 'int main(void) { int n, reply; if (scanf("%d", &n) != 1) return 9;\n' + body + "\n}\n"


def answering(value):
    return solution(f'printf("%d\\n", {value}); fflush(stdout); return scanf("%d", &reply) != 1 || reply != 0;')


class Interactive(GavelTest):
    def setUp(self):
        super().setUp()
        self.write({"tests/1.in": "21\n", "talk.c": INTERACTOR.replace("BEFORE", "")})

    def judge(self, source, *options):
        self.write({"a.c": source})
        return self.gavel("test", "a.c", "--interactor", "talk.c", "--time-limit", "200ms", *options)

    def test_a_right_solution_needs_no_answer_file_in_any_tier(self):
        for tier in self.working_tiers():
            run = self.judge(answering("2 * n"), "--isolation", tier)
            self.assertEqual((run.status, run.solution["verdict"]), (0, "AC"), run)

    def test_a_rejection_beats_the_crash_that_it_causes_and_the_dialogue_is_shown(self):
        run = self.judge(answering("n + 1"))
        self.assertEqual(run.solution["verdict"], "WA")
        self.assertRegex(run.stdout, r"< 21\s+> 22\s+< -1")

    def test_a_crash_beats_the_rejection_that_follows_it(self):
        self.assertEqual(self.judge(solution("return 4;")).solution["verdict"], "RE")

    def test_a_crash_after_being_accepted_still_counts(self):
        self.assertEqual(self.judge(answering("2 * n").replace("reply != 0", "1")).solution["verdict"], "RE")

    def test_a_deadlock_is_tle_with_a_hint(self):
        result = self.judge(answering("2 * n").replace("fflush(stdout);", "")).solution
        self.assertEqual(result["verdict"], "TLE")
        self.assertIn("flush", result["message"])

    def test_a_busy_interactor_is_not_the_solutions_fault(self):
        self.write({"talk.c": INTERACTOR.replace("BEFORE", "while (clock() < CLOCKS_PER_SEC * 3 / 2) {}")})
        self.assertEqual(self.judge(answering("2 * n"), "--time-limit", "200ms").solution["verdict"], "AC")

    def test_a_crashing_interactor_is_je(self):
        self.write({"talk.c": INTERACTOR.replace("BEFORE", "abort()")})
        run = self.judge(answering("2 * n"))
        self.assertEqual((run.status, run.solution["verdict"]), (2, "JE"))

    def test_a_checker_judges_what_the_interactor_wrote(self):
        self.write({"check.py": "import sys\nsys.exit(open(sys.argv[2]).read() == '42\\n')\n"})
        self.assertEqual(self.judge(answering("2 * n"), "--checker", "check.py").solution["verdict"], "WA")

    def test_stress_shrinks_an_interactive_failure(self):
        self.write({"a.c": answering("2 * n + (n > 700)")})
        run = self.gavel("stress", "a.c", "--interactor", "talk.c", "--spec", "n:1..1e6", "--iterations", 60,
                         "--seed", 1, status=1)
        self.assertEqual((self.folder / run.report["stress"]["failures"][0]["input_file"]).read_text(), "701\n")

"""The ways in which stress finds hard bugs, the slowest input, and what it says of a pass."""

import re

from support import ROOT, GavelTest

HEADER = """\
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <math.h>
typedef long long ll;
static ll get(void) { ll x; if (scanf("%lld", &x) != 1) exit(3); return x; }
#define put(x) printf("%lld\\n", (ll)(x))
"""
ARRAY = "n:1..1e5; a[n]:1..1e9"
SUM = "ll s = 0; for (ll n = get(); n--;) s += get(); put(s);"
# Quadratic only when the values fall.
INSERTION_SORT = """
    static int a[100001];
    ll n = get(), moves = 0;
    for (int i = 0; i < n; i++) {
        int x = get(), j = i, falls = i > 50 && a[0] > x;
        for (; falls && j > 0; j--) ((volatile int*)a)[j] = a[j - 1], moves++;
        a[j] = x;
    }
    put(n);
"""


class SearchTest(GavelTest):
    def program(self, name, body):
        self.write({name: f"{HEADER}int main(void) {{ {body} return 0; }}\n"})
        return name

    def stress(self, solution, reference, spec, *options, status=1):
        ref = ["--ref", self.program("ref.c", reference)] if reference else []
        budget = ["--seconds", 300] if status == 1 else []
        return self.gavel("stress", self.program("sol.c", solution), *ref, "--spec", spec, "--seed", 1, *budget,
                          *options, status=status)

    def found(self, run, spec, verdict="WA"):
        (failure,) = run.report["stress"]["failures"]
        self.assertEqual(failure["verdict"], verdict, run)
        self.gavel("validate", failure["input_file"], "--spec", spec, status=0)
        return (self.folder / failure["input_file"]).read_text()

    def breaks(self, solution, reference, spec, *options, verdict="WA"):
        return self.found(self.stress(solution, reference, spec, *options), spec, verdict).split()


class Methods(SearchTest):
    def test_a_constant_from_the_source_is_tried(self):
        self.assertEqual(self.breaks(SUM.replace("s += get()", "s += get() % 734000003 != 0"),
                                     SUM.replace("s += get()", "s += get() > 0"), ARRAY), ["1", "734000003"])

    def test_a_word_from_the_source_is_tried_after_a_false_start(self):
        read = 'char s[99]; if (scanf("%s", s) != 1) return 3;'
        naive = read + 'int k = 0; for (char *c = s; *c && k < 6; c++) k = *c == "banana"[k] ? k + 1 : 0; put(k == 6);'
        (word,) = self.breaks(naive, read + 'put(strstr(s, "banana") != 0);', "s:string(1..90,a-z)")
        self.assertEqual(word, "bbanana")

    def test_bisection_finds_a_threshold_that_is_no_constant(self):
        limit = "ll a = get(), b = get(); put(b {} a * a / 7 + 13 * a);"
        a, b = map(int, self.breaks(limit.format(">"), limit.format(">="), "a:1e6..1e8 b:1..1e18"))
        self.assertEqual(b, a * a // 7 + 13 * a)

    def test_an_answer_is_driven_to_zero_modulo_a_prime(self):
        total = "ll a = get(), b = get(), s = a * b % 1000000007 + b * b % 1000000007 * 3 % 1000000007 + 12345;"
        self.breaks(total + "while (s > 1000000007) s -= 1000000007; put(s);", total + "put(s % 1000000007);",
                    "a:1..1e9 b:1..1e9")

    def test_new_branches_lead_through_a_maze_of_conditions(self):
        maze = "ll k = 0; for (ll i = 0; i < 8; i++) if (get() == (i * i * 7 + 3) % 16 && k == i) k++; put(k == 8);"
        self.assertEqual(self.breaks(maze, "put(0);", "a[8]:0..15"), [str((i * i * 7 + 3) % 16) for i in range(8)])

    def test_new_branches_are_followed_in_python(self):
        steps = "".join(f"{'    ' * i}if a[{i}] == a[-1] + {i % 3 + 1}:\n" for i in range(5))
        self.write({"sol.py": f"a = list(map(int, input().split()))\n{steps}{'    ' * 5}raise SystemExit(1)\n"})
        spec = "a[6]:0..40"
        self.found(self.gavel("stress", "sol.py", "--spec", spec, "--seed", 1, "--seconds", 300, status=1), spec, "RE")

    def test_a_polynomial_hash_is_made_to_collide(self):
        read = 'static char s[2][99]; if (scanf("%s %s", s[0], s[1]) != 2) return 3;'
        hashed = read + """
            ll h[2] = {0, 0};
            for (int i = 0; i < 2; i++) for (char *c = s[i]; *c; c++) h[i] = (h[i] * 911 + *c) % 972663749;
            put(h[0] == h[1]);
        """
        first, second = self.breaks(hashed, read + "put(!strcmp(s[0], s[1]));",
                                    "s:string(1..90,a-z); t:string(1..90,a-z)")
        self.assertNotEqual(first, second)

    def test_a_crash_beyond_the_references_reach_is_found(self):
        brute = "ll n = get(); for (volatile ll i = 0; i < n * n * n; i++) {} put(n);"
        self.assertEqual(self.breaks("ll n = get(); put(n); return n > 5000;", brute, "n:1..1e4; a[n]:1..1",
                                     verdict="RE")[0], "5001")
        for answer in self.folder.glob(".gavel/failures/*.ans"):
            answer.unlink()
        self.gavel("test", "sol.c", "--tests", ".gavel/failures", status=1)

    def test_sanitizers_find_an_array_that_is_one_too_small(self):
        spec = "n:1..300; a[n]:1..9"
        run = self.stress("static volatile int a[300], b[9]; ll n = get(); for (int i = 1; i <= n; i++) a[i] = get();"
                          "put(n + b[8]);", "put(get());", spec)
        self.assertEqual(self.found(run, spec, "RE").split()[0], "300")
        self.assertTrue(run.report["stress"]["failures"][0]["needs_sanitizers"])
        self.assertRegex(run.stdout, r"out of bounds.*sol\.c:\d+[\s\S]*gavel test .* --sanitize")

    def test_an_overflow_that_gives_right_answers_is_only_a_warning(self):
        wraps = "volatile int h = 2e9; ll s = 0; for (ll n = get(); n--;) s += get(), h += 2000000000; put(s);"
        run = self.stress(wraps, SUM, "n:1..50; a[n]:1..1e9", "--iterations", 5000, status=0)
        self.assertIn("integer overflow", run.diagnostics("warning")[0]["message"])

    def test_feedback_does_not_make_the_failure_depend_on_the_jobs(self):
        erratic = "ll a = get(), b = get(); put(b / a + (a > 999 && b > 999 && (a ^ b) % 1511 == 700));"
        right, spec = "ll a = get(); put(get() / a);", "a:1..1e9 b:1..1e18"
        runs = [self.stress(erratic, right, spec, "-j", jobs) for jobs in (1, 5)]
        self.assertEqual(*[(self.found(run, spec), run.report["stress"]["iterations"]) for run in runs])


class Slowest(SearchTest):
    def test_the_slowest_input_is_saved_without_a_reference(self):
        run = self.stress(SUM, None, ARRAY, "--slowest", "--iterations", 40, status=0)
        slowest = run.report["stress"]["slowest"]
        self.assertEqual(slowest["path"], "sol.c")
        self.assertGreater(len((self.folder / slowest["input_file"]).read_text().split()), 10_000)

    def test_passing_the_limit_is_a_failure_and_bench_times_on_it(self):
        spec = "n:1..4e4; a[n]:1..1e9"
        run = self.stress(INSERTION_SORT, None, spec, "--slowest", "--time-limit", "30ms")
        self.found(run, spec, "TLE")
        self.gavel("bench", "sol.c", "--spec", spec, "--worst", "--time-limit", "30ms", status=1)
        growth = self.gavel("bench", "sol.c", "--spec", spec, "--worst", "--growth", "--time-limit", "30ms", status=1)
        self.assertEqual(growth.report["bench"]["growth"][0]["stop"]["verdict"], "TLE")

    def test_worst_needs_a_way_to_make_inputs(self):
        self.write({"1.in": "1\n1\n", "1.ans": "1\n"})
        self.assert_refused(["bench", self.program("sol.c", SUM), "--worst"], "--spec")


class Passes(SearchTest):
    def test_small_cases_are_packed_and_counted(self):
        cases = f"for (ll t = get(); t--;) {{ {SUM} }}"
        run = self.stress(cases, cases, "T:1..1000; repeat T sum(n)<=1000 { n:1..99; a[n]:1..9 }", "--iterations", 300,
                          status=0)
        stress = run.report["stress"]
        self.assertGreater(stress["cases"], 10 * stress["iterations"])
        self.assertEqual(stress["largest_checked_size"], 1000)
        self.assertRegex(run.stdout, r"cases +\d+[\s\S]*up to T = 1000[\s\S]*slowest")

    def test_a_validator_filters_a_spec(self):
        odd = self.program("odd.c", "return get() % 2 == 0;")
        run = self.stress("put(get() | 1);", "put(get());", "x:1..40", "--validator", odd, status=0)
        stress = run.report["stress"]
        self.assertEqual((stress["iterations"], stress["rejected_inputs"], stress["exhausted"]), (20, 20, True))
        self.assertIn("20 of 40", run.stdout)
        self.assert_refused(["stress", "sol.c", "--spec", "x:1..40 where(x%2==0)", "--validator", odd], "all 20")

    def test_strict_validation_names_the_line_of_loose_white_space(self):
        spec = "n:0..9; a[n]:1..9"
        for text, line in [(b"0\n\n", 0), (b"1 \n3\n", 1), (b"1\n3\r\n", 2), (b"1\n3", 2), (b"1\n3\n\n", 3),
                           (b"0\n\n\n", 3), (b"\xef\xbb\xbf1\n3\n", 1)]:
            self.write({"a.in": text})
            self.gavel("validate", "a.in", "--spec", spec, status=0)
            run = self.gavel("validate", "a.in", "--spec", spec, "--strict", status=int(line > 0))
            self.assertEqual(run.report["inputs"][0]["line"], line, text)

    def test_each_of_the_manuals_forty_specs_makes_legal_inputs(self):
        table = (ROOT / "docs/specs.md").read_text().split("## Forty kinds of statement")[1]
        specs = [spec.replace("\\|", "|") for spec in re.findall(r"\| `(.+)` \|$", table, re.M)]
        self.assertEqual(len(specs), 40)
        for spec in specs:
            for size in ("small", "max"):
                self.gavel("gen", "--spec", spec, "--size", size, "--out", size, status=0)
            self.gavel("validate", "small", "max", "--spec", spec, "--strict", status=0)

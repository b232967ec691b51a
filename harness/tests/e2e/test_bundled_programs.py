"""The bundled solutions, generators and checker, run as Meson built them and without gavel."""
import hashlib
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("BUILD_DIR", ROOT / "build"))
PRIME_KINDS = ("random", "same", "adjacent", "ends", "leading-zero", "far", "diameter")
A_TO_B_KINDS = ("random", "reachable", "near-miss", "overflow", "worst")

# The standard headers come first, so that the solutions' own includes add nothing inside the namespaces.
COMPARE_ALL_PAIRS = r"""
#include <algorithm>
#include <bitset>
#include <cstddef>
#include <cstdio>
#include <vector>
namespace bfs {
#include "solutions/prime-path/accepted/bfs.cpp"
}
namespace all_pairs {
#include "solutions/prime-path/accepted/all_pairs.cpp"
}
int main() {
    const auto graph = bfs::build_graph();
    const auto distances = all_pairs::all_distances();
    int agreed = 0, edges = 0, diameter = 0;
    for (const int start : distances.primes) {
        const auto steps = bfs::steps_from(graph, start);
        for (const int target : distances.primes) {
            agreed += steps[target] >= 0 && steps[target] == all_pairs::fewest_steps(distances, start, target);
            edges += start < target && steps[target] == 1;
            diameter = std::max(diameter, steps[target]);
        }
    }
    std::printf("%d agreed, %d edges, diameter %d", agreed, edges, diameter);
}
"""


def command_for(source):
    if source.endswith(".js"):
        return ["node", ROOT / source]
    if source.endswith(".py"):
        return [sys.executable, ROOT / source]
    entries = json.loads((BUILD / "prebuilt.json").read_text())["entries"]
    return [{entry["source"]: entry["executable"] for entry in entries}[str(ROOT / source)]]


def run(source, *arguments, text=""):
    return subprocess.run([*command_for(source), *map(str, arguments)], input=text, capture_output=True, text=True,
                          timeout=60)


def output_of(source, *arguments, text=""):
    result = run(source, *arguments, text=text)
    assert result.returncode == 0, f"{source} failed: {result.stderr}"
    return result.stdout


def generate(problem, seed, kind):
    return output_of(f"generators/{problem}/pairs.cpp", seed, kind)


def solve(solution, text):
    return output_of(f"solutions/{solution}", text=text).split()


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)


class Solutions(InFolder):
    def test_the_two_prime_path_methods_agree_on_every_pair(self):
        program = self.folder / "compare"
        subprocess.run(["g++", "-O1", "-std=gnu++20", "-I", ROOT, "-x", "c++", "-", "-o", program],
                       input=COMPARE_ALL_PAIRS, text=True, check=True)
        self.assertEqual(subprocess.check_output([program], text=True), "1125721 agreed, 4107 edges, diameter 8")

    def test_the_faulty_solutions_fail_as_their_comments_say(self):
        self.assertEqual(solve("prime-path/rejected/bfs_unshifted_start.cpp", "1\n1039 2039\n"), ["7"])
        self.assertEqual(solve("a-to-b/wrong_answer/greedy_unrounded.js", "1 11\n"), ["-1"])

    def test_the_accepted_routes_differ(self):
        text = generate("prime-route", 1, "far")
        self.assertNotEqual(solve("prime-route/accepted/bfs_parents.cpp", text),
                            solve("prime-route/accepted/largest_first.py", text))


class Generators(unittest.TestCase):
    def test_a_seed_gives_the_same_bytes_everywhere(self):
        text = "".join(generate("prime-path", 7, kind) for kind in PRIME_KINDS)
        text += "".join(generate("a-to-b", 7, kind) for kind in A_TO_B_KINDS)
        self.assertEqual(hashlib.sha256(text.encode()).hexdigest()[:16], "5a52934303fd66bc")

    def test_a_to_b_pairs_are_legal(self):
        for kind in A_TO_B_KINDS:
            for seed in range(20):
                a, b = map(int, generate("a-to-b", seed, kind).split())
                self.assertTrue(1 <= a < b <= 10**9, (kind, seed))

    def test_a_kind_catches_its_fault_whatever_the_seed(self):
        for problem, kind, wrong in [("prime-path", "adjacent", "rejected/bfs_unshifted_start.cpp"),
                                     ("prime-path", "leading-zero", "wrong_answer/leading_zero.cpp"),
                                     ("a-to-b", "overflow", "rejected/bfs_32_bit.cpp"),
                                     ("a-to-b", "reachable", "wrong_answer/always_minus_one.c")]:
            for seed in range(5):
                text = generate(problem, seed, kind)
                self.assertNotEqual(solve(f"{problem}/{wrong}", text), solve(f"{problem}/accepted/bfs.cpp", text),
                                    (kind, seed))

    def test_bad_arguments_get_the_usage(self):
        for problem in ("a-to-b", "prime-path"):
            for arguments in ([], ["x"], [1, "no-such-kind"], [1, "random", 101]):
                result = run(f"generators/{problem}/pairs.cpp", *arguments)
                self.assertEqual((result.returncode, result.stdout), (2, ""), arguments)
                self.assertIn("usage:", result.stderr)


class RouteChecker(InFolder):
    SHORTEST = "2\n1033 1039 1049\n"
    LONGER = "3\n1033 1039 1019 1049\n"

    def check(self, output, answer=SHORTEST):
        files = {"input": "1\n1033 1049\n", "output": output, "answer": answer}
        for name, text in files.items():
            (self.folder / name).write_text(text)
        result = run("checkers/prime_route.cpp", *(self.folder / name for name in files))
        return result.returncode, result.stderr

    def test_a_shortest_route_is_accepted_in_any_layout(self):
        self.assertEqual(self.check("2 1033\r\n1039\t1049")[0], 0)

    def test_a_wrong_route_is_rejected_with_the_reason(self):
        for output, reason in [(self.LONGER, "2 suffice"),
                               ("2\n1033 1043 1049\n", "line 2: 1043 is not a four-digit prime"),
                               ("1\n1033 1049\n", "exactly one digit"),
                               ("2\n1033 1033 1049\n", "exactly one digit"),
                               ("1\n1039 1049\n", "starts at 1039"),
                               ("1\n1033 1039\n", "ends at 1039"),
                               ("-1\n", "number of steps"),
                               ("", "found the end"),
                               (self.SHORTEST + "7\n", "found '7'")]:
            status, message = self.check(output)
            self.assertEqual(status, 1, output)
            self.assertIn(reason, message)

    def test_what_is_no_number_is_a_presentation_error(self):
        for output in ("Impossible\n", "9" * 100_000):
            self.assertEqual(self.check(output)[0], 2)

    def test_a_bad_answer_is_the_fault_of_the_judge(self):
        for answer in (self.LONGER, "2\n1033 1043 1049\n", "x"):
            self.assertEqual(self.check(self.SHORTEST, answer)[0], 3, answer)


class PrebuiltList(InFolder):
    def test_an_entry_lists_its_headers_and_is_left_out_once_one_is_newer(self):
        files = {"main.cpp": '#include "a.hpp"\n', "a.hpp": '#include "b.hpp"\n', "b.hpp": "", "main": "built"}
        for age, (name, text) in enumerate(files.items()):
            (self.folder / name).write_text(text)
            os.utime(self.folder / name, (age, age))

        def entries():
            listing = self.folder / "prebuilt.json"
            output_of("scripts/write_prebuilt.py", listing, self.folder / "main.cpp", self.folder / "main", "-O2 -g")
            return json.loads(listing.read_text())["entries"]

        [entry] = entries()
        self.assertEqual([Path(file).name for file in entry["files"]], ["main.cpp", "a.hpp", "b.hpp"])
        self.assertEqual(entry["flags"], ["-O2", "-g"])
        (self.folder / "b.hpp").write_text("// edited\n")
        self.assertEqual(entries(), [])


if __name__ == "__main__":
    unittest.main()

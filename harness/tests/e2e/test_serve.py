"""`gavel serve`, over real connections on loopback."""

import base64
import contextlib
import http.client
import json
import socket
from concurrent.futures import ThreadPoolExecutor

from support import SUM_C, SUM_PY, GavelTest, processes_below
from test_batch import SUMS, lines, record

C, PYTHON = 50, 71


def encoded(text):
    return base64.b64encode(text.encode()).decode()


class Serve(GavelTest):
    def serve(self, *options):
        self.server = self.start("serve", "--port", 0, *options)
        self.port = int(self.server.stdout.readline().rpartition(":")[2])

    def call(self, route, body=None, status=200, **headers):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as link:
            link.request("GET" if body is None else "POST", route, body and json.dumps(body), headers)
            response = link.getresponse()
            reply = json.loads(response.read())
        self.assertEqual(response.status, status, reply)
        return reply

    def run_code(self, code, language="python", status=200, **fields):
        return self.call("/run_code", {"code": code, "language": language, **fields}, status)

    def submit(self, source, language=PYTHON, status=201, **fields):
        return self.call("/submissions?wait=true", {"source_code": source, "language_id": language, **fields}, status)

    def test_judge_takes_its_own_problems_and_posted_ones_but_no_path(self):
        self.serve("--problems", self.write_file("p.jsonl", lines([SUMS])))
        self.assertEqual(self.call("/judge", record("a", SUM_C, language="c"))["passed"], 4)
        self.assertEqual(self.call("/judge", record("a", "print(1)", SUMS))["first_failure"], 2)
        self.assertIn("path", self.call("/judge", record("a", SUM_PY, {"id": "x", "path": "."}), 400)["error"])

    def test_judge_needs_no_ids_and_quotes_no_hidden_test(self):
        self.serve("--problems", self.write_file("p.jsonl", lines([SUMS])))
        teller = {"language": "python", "source": "raise Exception('saw ' + input())"}
        self.assertEqual(self.call("/judge", {**teller, "problem": "sum"})["message"], "RE on a hidden test")
        self.assertIn("saw 0 1", self.call("/judge", {**teller, "problem": {"tests": SUMS["tests"]}})["message"])

    def test_a_changed_file_of_problems_gives_no_verdict(self):
        problems = [{"id": name, "tests": [{"input": "", "output": name}]} for name in "12"]
        self.serve("--problems", self.write_file("p.jsonl", lines(problems)))
        self.write({"p.jsonl": lines(reversed(problems))})
        self.assertIn("changed", self.call("/judge", record("a", "print(1)", "1"), 400)["error"])

    def test_odd_requests_are_the_senders_fault(self):
        self.serve()
        self.call("/judge", {"a": [0] * 300000}, 413)
        self.run_code("pass", status=422, files={"a": "", "a/b": ""})
        self.assertIn("command_line_arguments", self.submit("pass", status=422, command_line_arguments="a\0"))
        self.assertEqual(self.run_code("pass", files={"unused.py": encoded("(")})["status"], "Success")

    def test_run_code_gives_the_whole_streams_and_the_files(self):
        self.serve()
        code = "import sys, part\nsys.stderr.write('e' * 500000)\nopen('out', 'w').write(part.x + input())\nexit(3)"
        reply = self.run_code(code, stdin="b", files={"part.py": encoded("x = 'a'")}, fetch_files=["out"])
        run = reply["run_result"]
        self.assertEqual((reply["status"], run["return_code"], len(run["stderr"]), reply["files"]),
                         ("Failed", 3, 500000, {"out": encoded("ab")}))
        sleeper = self.run_code("import time\ntime.sleep(60)", run_timeout=0.2)
        self.assertEqual(sleeper["run_result"]["status"], "TimeLimitExceeded")
        self.assertIn("lean", self.run_code("", "lean", 422)["detail"][0]["msg"])

    def test_a_source_reaches_no_file_of_the_server(self):
        self.write({"secret.h": "#error leaked\n", "secret.py": "print('leaked')\n"})
        self.serve()
        for code, language in [(f'#include "{self.folder}/secret.h"', "c"), ('#include "secret.h"', "cpp"),
                               (f"import sys\nsys.path.append('{self.folder}')\nimport secret", "python"),
                               (f"import os\nos.symlink('{self.folder}/secret.py', 'link')\nexit(1)", "python")]:
            reply = self.run_code(code, language, fetch_files=["link"])
            self.assertEqual((reply["status"], reply["files"], "leaked" in str(reply)), ("Failed", {}, False))

    def test_judge0_has_its_statuses_and_refuses_what_it_lacks(self):
        self.serve()
        for source, language, number in [(SUM_PY, PYTHON, 3), ("print(4)", PYTHON, 4), ("x", C, 6), ("x", PYTHON, 11),
                                         ("int main() { __builtin_abort(); }", C, 10)]:
            reply = self.submit(source, language, stdin="1 2", expected_output="3 \n")
            self.assertEqual(reply["status"]["id"], number)
        merged = self.submit("import sys\nprint(1, flush=True)\nsys.exit(sys.argv[1])", command_line_arguments="'a b'",
                             redirect_stderr_to_stdout=True)
        self.assertEqual((merged["stdout"], merged["stderr"]), ("1\na b\n", None))
        refused = {"callback_url": "x", "enable_network": True, "compiler_options": "-I/etc", "cpu_time_limit": 99}
        self.assertEqual(set(self.submit(SUM_C, C, 422, **refused)), set(refused))

    def test_a_full_queue_is_503_and_a_queued_submission_is_polled(self):
        self.serve("-j", 1)
        batch = {"submissions": [{"source_code": "import time\ntime.sleep(9)", "language_id": PYTHON}] * 100}
        tokens = [self.call("/submissions/batch", batch, 201) for _ in range(10)]
        self.assertEqual(self.call("/submissions/batch", batch, 503), {"error": "queue is full"})
        self.assertEqual(self.call(f"/submissions/{tokens[-1][0]['token']}?fields=status_id"), {"status_id": 1})

    def test_a_page_another_name_and_a_wrong_token_are_turned_down(self):
        self.serve()
        self.call("/languages", status=403, Origin="null")
        self.call("/languages", status=403, Host="page.example")
        token = "0123456789abcdef"
        self.serve("--token-file", self.write_file("token", token + "\r\n"))
        self.call("/health")
        self.call("/statuses", status=401, Authorization="Bearer ")
        self.call("/statuses", Authorization=f"Bearer {token}")
        self.assert_refused(["serve", "--host", "0.0.0.0"], "token")

    def test_a_refused_body_is_never_taken_for_a_request(self):
        self.serve()
        inner = b"GET /about HTTP/1.1\r\n\r\n"
        for head, status in [(b"PUT /judge HTTP/1.1\r\nContent-Length: %d" % len(inner), b"405"),
                             (b"POST /judge HTTP/1.1\r\nContent-Length: 99999999999", b"413")]:
            with socket.create_connection(("127.0.0.1", self.port)) as link, link.makefile("rb") as stream:
                link.sendall(head + b"\r\n\r\n")
                self.assertIn(status, stream.readline())
                rest = b""
                with contextlib.suppress(ConnectionError):
                    link.sendall(inner)
                    rest = stream.read()
                self.assertNotIn(b"version", rest)

    def test_sigterm_finishes_the_work_in_hand(self):
        self.serve()
        with ThreadPoolExecutor(1) as pool:
            reply = pool.submit(self.run_code, "import time\ntime.sleep(1)\nprint('done')")
            self.wait_until(lambda: "python3" in " ".join(processes_below(self.server.pid)), "the run starts")
            self.server.terminate()
            self.assertEqual(reply.result()["run_result"]["stdout"], "done\n")
        self.finish(self.server, 0)

    def test_a_queued_result_can_be_fetched_after_sigterm(self):
        self.serve()
        sleeper = {"source_code": "import time\ntime.sleep(1)", "language_id": PYTHON}
        route = "/submissions/" + self.call("/submissions", sleeper, 201)["token"]
        self.server.terminate()
        self.wait_until(lambda: self.call(route)["status"]["id"] == 3, "it is accepted")
        self.call("/submissions", sleeper, 503)
        self.finish(self.server, 0)

"""Judging through a real nats-server on loopback, with faults."""

import json
import shutil
import signal
import socket
import subprocess
import time

from support import GAVEL, PRINT_SUM, ROOT, SUM_C, SUM_PY, GavelTest, c_program, processes_below
from test_batch import COMMAND as BATCH_COMMAND, SUMS, lines, record

NATS_SERVER = shutil.which("nats-server") or "/usr/sbin/nats-server"
NAPPING = c_program("sleep(a);" + PRINT_SUM)


class ClusterTest(GavelTest):
    def setUp(self):
        super().setUp()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"nats://127.0.0.1:{self.port}"
        self.write({"a.c": SUM_C, **self.sums(0, 0, 0)})

    @staticmethod
    def sums(*firsts):
        return {f"tests/{b}.{end}": text for b, a in enumerate(firsts)
                for end, text in [("in", f"{a} {b}\n"), ("ans", f"{a + b}\n")]}

    def start_server(self, *options, store="store", command=(NATS_SERVER, "-js")):
        server = subprocess.Popen([*command, "-a", "127.0.0.1", "-p", str(self.port), "-sd",
                                   self.private / store, *options], env=self.env, cwd=self.folder,
                                  stderr=subprocess.DEVNULL)
        self.addCleanup(server.wait)
        self.addCleanup(server.kill)
        self.wait_until(self.server_answers, "the server listens")
        return server

    def server_answers(self):
        with socket.socket() as link:
            return link.connect_ex(("127.0.0.1", self.port)) == 0 and link.recv(4) == b"INFO"

    def start_worker(self, name, *options, url=None):
        own_cache = self.env["GAVEL_CACHE"]
        self.env["GAVEL_CACHE"] = str(self.private / name)
        worker = self.start("worker", "--server", url or self.url, "--name", name, "-j", 1, *options)
        self.env["GAVEL_CACHE"] = own_cache
        self.assertIn("serves", worker.stderr.readline())
        return worker

    def start_client(self, *options):
        return self.start("test", "a.c", "--time-limit", 100, "--server", self.url, *options)

    def await_run(self, worker):
        self.wait_until(lambda: "program" in processes_below(worker.pid), "the worker runs the solution")

    def queued_messages(self):
        with socket.create_connection(("127.0.0.1", self.port)) as link, link.makefile() as lines:
            link.sendall(b'CONNECT {"verbose":false}\r\nSUB count 1\r\n'
                         b'PUB $JS.API.STREAM.INFO.GAVEL_JOBS count 0\r\n\r\n')
            return json.loads(next(line for line in lines if line.startswith("{")))["state"]["messages"]


class Working(ClusterTest):
    def setUp(self):
        super().setUp()
        self.start_server()

    def test_the_report_is_that_of_a_local_run_plus_the_workers(self):
        def essence(run):
            return [(each["path"], each["verdict"], each["score"], each["message"] if each["verdict"] != "TLE" else "",
                     [test["verdict"] for test in each["tests"]]) for each in run.solutions]

        self.start_worker("one")
        problems = [path for path in (ROOT / "testdata").iterdir() if path.name not in ("a-to-b", "prime-path")]
        remote = self.gavel("judge", *problems, "--stop-early", "--server", self.url, status=0)
        self.assertEqual(essence(remote), essence(self.gavel("judge", *problems, "--stop-early", status=0)))
        self.assertEqual({each["tests"][0]["worker"] for each in remote.solutions}, {"one"})
        self.assertNotEqual(remote.report["isolation"], "none")
        self.wait_until(lambda: self.queued_messages() == 0, "the queue is empty")

    def test_large_files_of_any_bytes_travel_both_ways(self):
        self.start_worker("one")
        write = "import sys\nsys.stdout.buffer.write({})\n".format
        self.write({"testdata/echo/problem.yaml": "generate: [{name: big, generator: big.py}]\nchecker: exact\n",
                    "generators/echo/big.py": write("bytes(range(14, 256)) * 9000 + bytes([10])"),
                    "solutions/echo/accepted/cat.py": write("sys.stdin.buffer.read()"),
                    "solutions/echo/wrong_answer/cut.py": write("sys.stdin.buffer.read()[:-9]")})
        self.gavel("judge", "--server", self.url, status=0)

    def test_batch_runs_on_the_workers(self):
        self.start_worker("one")
        self.write({"p.jsonl": lines([SUMS]), "s.jsonl": lines([record("a", SUM_PY), record("b", "print(1)")])})
        run = self.gavel(*BATCH_COMMAND, "--server", self.url, status=0)
        self.assertEqual(run.report["batch"]["verdicts"], {"AC": 1, "WA": 1})

    def test_stress_finds_the_same_failure(self):
        self.start_worker("one")
        self.write({"wrong.c": c_program(r'printf("%ld\n", a + b + (a > 500 && b > 20));')})
        run = self.gavel("stress", "wrong.c", "--ref", "a.c", "--spec", "a:1..1e9 b:1..1e9", "--seed", 1,
                         "--server", self.url, status=1)
        self.assertEqual((self.folder / run.report["stress"]["failures"][0]["input_file"]).read_text(), "501 21\n")

    def test_a_job_waits_for_a_worker_with_its_toolchain(self):
        self.write({"a.py": SUM_PY, "none.yaml": "python: {needs: [no-such-tool]}\n"})
        self.start_worker("without", "--languages", "none.yaml")
        client = self.start("test", "a.py", "--server", self.url)
        self.assertIn("Waiting for a worker with python", client.stderr.readline())
        self.start_worker("with")
        self.assertEqual({test["worker"] for test in self.finish(client, 0).solution["tests"]}, {"with"})

    def test_a_frozen_workers_job_goes_to_another_and_gets_one_result(self):
        self.write({"a.c": NAPPING, **self.sums(1, 1, 1)})
        frozen, client = self.start_worker("frozen"), self.start_client()
        self.await_run(frozen)
        frozen.send_signal(signal.SIGSTOP)
        self.start_worker("other")
        self.assertEqual(self.finish(client, 0).test_verdicts, ["AC"] * 3)

    def test_a_long_job_is_not_handed_out_again_and_sigterm_lets_it_finish(self):
        self.write({"a.c": NAPPING, **self.sums(11)})
        first, client = self.start_worker("first"), self.start_client("--only", "0")
        self.await_run(first)
        second = self.start_worker("second")
        first.terminate()
        self.assertEqual(self.finish(client, 0).solution["tests"][0]["worker"], "first")
        second.terminate()
        self.finish(first, 0)
        self.assertIn("Ran 0 jobs", self.finish(second, 0).stdout)

    def test_a_job_that_keeps_killing_workers_is_je(self):
        self.write({"a.c": NAPPING, **self.sums(90)})
        client = self.start_client("--only", "0")
        for name in "abc":
            worker = self.start_worker(name)
            self.await_run(worker)
            worker.kill()
        self.start_worker("last")
        self.assertEqual(self.finish(client, 2).solution["verdict"], "JE")

    def test_ctrl_c_cancels_what_is_queued_and_what_is_running(self):
        self.write({"a.c": NAPPING, **self.sums(90, 90, 90)})
        worker, client = self.start_worker("one"), self.start_client()
        self.await_run(worker)
        client.send_signal(signal.SIGINT)
        self.finish(client, 130)
        self.assertEqual(self.queued_messages(), 0)
        self.wait_until(lambda: "program" not in processes_below(worker.pid), "the worker stops the solution")

    def test_a_worker_whose_cache_is_lost_says_so_and_leaves_its_job_to_another(self):
        broken = self.start_worker("broken")
        shutil.rmtree(self.private / "broken")
        (self.private / "broken").write_text("not a folder")
        client = self.start_client()
        self.assertIn("cannot use the cache", self.finish(broken, 2).stderr)
        self.start_worker("sound")
        self.finish(client, 0)

    def test_a_worker_whose_disk_fills_leaves_its_jobs_to_another(self):
        if "namespaces" not in self.working_tiers():
            self.skipTest("mounting a small disk needs user namespaces")
        (self.private / "full").mkdir()
        script = 'mount -t tmpfs -o size=64k none "$GAVEL_CACHE"; exec "$0" worker -j 2 --server "$1"'
        with subprocess.Popen(["unshare", "--map-root-user", "--mount", "sh", "-ec", script, GAVEL, self.url],
                              env={**self.env, "GAVEL_CACHE": self.private / "full"}, stderr=subprocess.PIPE,
                              text=True) as full:
            self.addCleanup(full.kill)
            self.write({f"class/{number}.c": f"{SUM_C}// {number}" for number in range(6)})
            client = self.start("test", "class", "--tests", "tests", "--server", self.url)
            self.assertIn("No space left", full.communicate(timeout=60)[1])
        self.assertEqual(full.returncode, 2)
        self.start_worker("sound")
        self.finish(client, 0)

    def test_a_workers_cache_stays_near_its_limit(self):
        self.env["GAVEL_CACHE_LIMIT"] = "4M"
        self.start_worker("one")
        self.write({f"tests/{number}.{end}": text for number in range(60)
                    for end, text in [("in", f"{number} 1\n" + " " * 500_000), ("ans", f"{number + 1}\n")]})
        self.finish(self.start_client(), 0)
        self.assertLess(sum(file.stat().st_size for file in (self.private / "one").rglob("*")), 8 << 20)

    def test_a_worker_is_free_as_soon_as_a_client_that_owes_it_an_answer_has_gone(self):
        self.write({"a.c": NAPPING, **self.sums(1, 0, 0, 0)})
        worker, client = self.start_worker("one"), self.start_client()
        self.await_run(worker)
        client.send_signal(signal.SIGSTOP)
        self.wait_until(lambda: "program" not in processes_below(worker.pid), "the worker has a result to send")
        client.kill()
        # It would otherwise wait 20 s for the answer.
        worker.terminate()
        self.assertEqual(worker.wait(15), 0)

    def test_jobs_that_workers_gave_up_while_the_client_was_paused_are_not_je(self):
        with socket.create_connection(("127.0.0.1", self.port)) as link, link.makefile() as lines:
            link.sendall(b'CONNECT {"verbose":false}\r\nSUB gavel.jobs.> 1\r\nPING\r\n')
            next(line for line in lines if line.startswith("PONG"))
            client = self.start_client()
            run = next(line for line in lines if line.startswith("MSG")).split()[1].split(".")[-1]
            client.send_signal(signal.SIGSTOP)
            # What a worker sends after minutes of asking in vain.
            version = subprocess.check_output([GAVEL, "--version"], text=True).split()[1] + " (protocol 4)"
            asked = json.dumps({"worker": {"version": version, "name": "patient"}, "batch": "1", "deliveries": 5})
            link.sendall(f"PUB gavel.run.{run}.start nobody {len(asked)}\r\n{asked}\r\n".encode())
            time.sleep(11)
        client.send_signal(signal.SIGCONT)
        self.start_worker("one")
        self.finish(client, 0)

    def test_a_worker_of_another_version_is_a_clear_error(self):
        with socket.create_connection(("127.0.0.1", self.port)) as link, link.makefile() as lines:
            link.sendall(b'CONNECT {"verbose":false}\r\nSUB gavel.roll-call 1\r\n')
            client = self.start_client()
            inbox = next(line for line in lines if line.startswith("MSG")).split()[3]
            hello = json.dumps({"worker": {"version": "0.0.1", "name": "old"}})
            link.sendall(f"PUB {inbox} {len(hello)}\r\n{hello}\r\n".encode())
            self.assertIn("old runs gavel 0.0.1", self.finish(client, 2).stderr)


class Servers(ClusterTest):
    def test_a_run_survives_a_server_that_comes_back_empty(self):
        self.write({"a.c": NAPPING, **self.sums(1, 1, 1)})
        server = self.start_server()
        worker, client = self.start_worker("one"), self.start_client()
        self.await_run(worker)
        server.kill()
        server.wait()
        self.start_server(store="empty")
        self.assertEqual(self.finish(client, 0).test_verdicts, ["AC"] * 3)

    def test_the_shipped_configuration_takes_tls_and_a_password_that_is_never_shown(self):
        subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost", "-addext",
                        "subjectAltName=DNS:localhost", "-keyout", "server.key", "-out", "server.crt"],
                       cwd=self.folder, check=True, capture_output=True)
        self.env["GAVEL_NATS_PASSWORD"] = r'12,"3" \n $a {#'
        self.start_server(command=[ROOT / "packaging/gavel-nats-server"])
        url, trust = f"tls://gavel@localhost:{self.port}", ("--tls-ca", "server.crt")
        self.start_worker("one", *trust, url=url)
        self.gavel("test", "a.c", "--server", url, *trust, status=0)
        self.assert_refused(["test", "a.c", "--server", url], "TLS")
        self.assert_refused(["test", "a.c", "--server", url.replace("localhost", "127.0.0.1"), *trust], "TLS")
        for option in ("--server", "--sever"):
            run = self.gavel("test", "a.c", option, url.replace("@", ":wrong-pear@"), *trust, status=2)
            self.assertNotIn("wrong-pear", f"{run} {run.report}")

    def test_the_servers_reason_for_a_refusal_is_given(self):
        self.write({"strict.conf": "accounts { A { jetstream { max_bytes_required: true },"
                                   " users [{user: u, password: p}] } }"})
        server = self.start_server("-c", "strict.conf")
        run = self.assert_refused(["test", "a.c", "--server", self.url.replace("//", "//u:p@")], "max bytes")
        self.assertNotIn("-js", run.stderr)
        server.kill()
        server.wait()
        self.start_server(command=[NATS_SERVER])
        self.assert_refused(["test", "a.c", "--server", self.url], "-js")

    def test_a_token_comes_from_a_file(self):
        self.write({"token": "walnut\n"})
        self.start_server("--auth", "walnut")
        self.start_worker("one", "--token-file", "token")
        self.gavel("test", "a.c", "--server", self.url, "--token-file", "token", status=0)
        self.assert_refused(["test", "a.c", "--server", self.url], "token")

    def test_what_is_unsafe_is_refused_before_connecting(self):
        # gavel does not count this spelling as loopback, though a connection to it would stay on this machine.
        self.assert_refused(["test", "a.c", "--server", f"nats://127.1:{self.port}"], "--insecure")
        self.assert_refused(["worker", "--server", self.url, "--isolation", "none"], "isolates")
        self.assert_refused(["bench", "a.c", "--server", self.url], "one machine")

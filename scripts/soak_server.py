#!/usr/bin/env python3
"""Sends `gavel serve` mixed requests from many clients, and reports its memory, its descriptors and wrong results."""

import argparse
import http.client
import json
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

SOURCES = {
    "c": '#include <stdio.h>\nint main(void) { long a; if (scanf("%ld", &a) != 1) return 3; printf("%ld\\n", 2 * a); }',
    "python": "print(2 * int(input()))",
}
JUDGE0_IDS = {"c": 50, "python": 71}


def post(link: http.client.HTTPConnection, route: str, body: object) -> Any:
    link.request("POST", route, json.dumps(body), {"Content-Type": "application/json"})
    return json.loads(link.getresponse().read())


def is_answered_rightly(link: http.client.HTTPConnection, number: int) -> bool:
    language = "python" if number % 41 == 0 else "c"
    # Some sources are new, so that the cache and the sandboxes turn over.
    source = SOURCES[language] + "\n" * (number // 1000 % 50)
    given, wanted = f"{number}\n", f"{2 * number}\n"
    run_code = {"code": source, "language": language}
    judge0 = {"source_code": source, "language_id": JUDGE0_IDS[language], "stdin": given}
    kind = number % 6
    if kind == 0:
        return bool(post(link, "/run_code", {**run_code, "stdin": given})["run_result"]["stdout"] == wanted)
    if kind == 1:
        return bool(post(link, "/run_code", {**run_code, "stdin": "none"})["status"] == "Failed")
    if kind == 2:
        return bool(post(link, "/submissions?wait=true", judge0)["stdout"] == wanted)
    if kind == 3:
        judge0["expected_output"] = wanted
        route = "/submissions/" + post(link, "/submissions", judge0)["token"]
        while True:
            link.request("GET", route)
            if (status := json.loads(link.getresponse().read())["status"]["id"]) > 2:
                return bool(status == 3)
            time.sleep(0.02)
    if kind == 4:
        tests = [{"input": given, "output": wanted}, {"input": "1", "output": "2"}, {"input": "1", "output": "3"}]
        record = {"id": number, "problem": {"id": "p", "tests": tests}, "language": language, "source": source}
        return bool(post(link, "/judge", record)["first_failure"] == 3)
    return "error" in post(link, "/judge", {"id": number})


def count_wrong(port: int, numbers: range) -> int:
    link = http.client.HTTPConnection("127.0.0.1", port)
    wrong = sum(not is_answered_rightly(link, number) for number in numbers)
    link.close()
    return wrong


def usage(pid: int) -> str:
    memory = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
    return f"{int(memory) // 1024} MiB, {len(os.listdir(f'/proc/{pid}/fd'))} descriptors"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gavel", type=Path, default=Path(__file__).parent.parent / "build/harness/gavel")
    parser.add_argument("--requests", type=int, default=100_000)
    parser.add_argument("--clients", type=int, default=32)
    arguments = parser.parse_args()
    clients, step, wrong = arguments.clients, arguments.requests // 5, 0
    with subprocess.Popen([arguments.gavel, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            port = int(server.stdout.readline().rpartition(":")[2])
            for first in range(0, arguments.requests, step):
                with ThreadPoolExecutor(clients) as pool:
                    shares = [range(first + client, first + step, clients) for client in range(clients)]
                    wrong += sum(pool.map(count_wrong, [port] * clients, shares))
                print(f"{first + step} requests: {usage(server.pid)}, {wrong} wrong", flush=True)
        finally:
            server.terminate()
    return 1 if wrong or server.returncode else 0


if __name__ == "__main__":
    sys.exit(main())

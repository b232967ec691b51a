"""Runs a solution under cProfile. The arguments are the output file, the most CPU seconds, and the solution's own.

Each line of the output is a function, the function that it calls or nothing, milliseconds, a name, a file and a line.
"""

import atexit
import cProfile
import os
import pkgutil  # noqa: F401 (runpy would import it while the profile is taken)
import runpy
import signal
import sys
import threading
from typing import Any, NoReturn

output, seconds = sys.argv[1], float(sys.argv[2])
# Python deletes __file__ before it calls the exit handlers.
own_files = (__file__, "<frozen runpy>", runpy.__file__)
profiles = [cProfile.Profile()]
exit_at_once = os._exit
start_thread = threading.Thread.start


def write_profile() -> None:
    for profile in profiles:
        profile.disable()
    with open(output, "w", encoding="utf-8", errors="replace") as file:
        for entry in (entry for profile in profiles for entry in getattr(profile, "getstats")()):
            code = entry.code
            if isinstance(code, str) or code.co_filename in own_files:
                continue
            place = f"{getattr(code, 'co_qualname', code.co_name)}\t{code.co_filename}\t{code.co_firstlineno}"
            print(id(code), "", entry.inlinetime * 1000, place, sep="\t", file=file)
            for call in entry.calls or []:
                # A built-in function counts toward its caller, but waiting for a thread costs nothing.
                if not isinstance(call.code, str):
                    print(id(code), id(call.code), call.totaltime * 1000, place, sep="\t", file=file)
                elif "acquire" not in call.code:
                    print(id(code), "", call.inlinetime * 1000, place, sep="\t", file=file)


def finish(status: int = 0, _frame: Any = None) -> NoReturn:
    write_profile()
    exit_at_once(status)


def start_profiled(self: threading.Thread) -> None:
    run = self.run
    profiles.append(profile := cProfile.Profile())
    setattr(self, "run", lambda: profile.runcall(run))
    start_thread(self)


setattr(os, "_exit", finish)
# From Python 3.12 on, one profile sees every thread.
if sys.version_info < (3, 12):
    setattr(threading.Thread, "start", start_profiled)
atexit.register(write_profile)
signal.signal(signal.SIGPROF, finish)
signal.setitimer(signal.ITIMER_PROF, seconds)
sys.argv = sys.argv[3:]
sys.path[0] = os.path.dirname(sys.argv[0])
profiles[0].runcall(runpy.run_path, sys.argv[0], run_name="__main__")

"""Runs a Python program again and again, each time in a fork of an interpreter that has already started.

exec/runner.cpp describes the messages on descriptor 3.
"""

import atexit
import builtins
import gc
import mmap
import os
import resource
import signal
import struct
import sys
from types import CodeType, FrameType, ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ENTRY = bytes.fromhex("@ENTRY@").decode()
# For a traced program: how often each step from one line to another was taken, by hash.
COUNTERS = bytearray(int("@COUNTERS@"))
# A fork keeps the channel, so it is moved out of the program's way.
CHANNEL = os.dup2(3, 250, inheritable=False)
# One byte, shared with each fork, which sets it when it sends its own reply.
REPLIED = mmap.mmap(-1, 1)
# Importing these ahead changes nothing that a program can see. `random` seeds itself again in each fork.
PRELOADED = frozenset(
    "array bisect collections copy decimal fractions functools heapq io itertools json math operator queue random re "
    "statistics string threading time typing".split()
)


def trace(frame: FrameType, event: str, argument: object) -> "Any":
    """Follows the calls into the program's own files."""
    if not frame.f_code.co_filename.startswith(os.path.dirname(__file__)):
        return None
    previous = frame.f_code.co_firstlineno

    def step(frame: FrameType, event: str, argument: object) -> "Any":
        nonlocal previous
        line = frame.f_lineno or 0
        index = (previous * 127 + line) % len(COUNTERS)
        COUNTERS[index] += COUNTERS[index] < 255
        previous = line
        return step

    return step


def run(code: CodeType, request: bytes) -> int:
    """Returns the exit status that the interpreter would have."""
    signal.setitimer(signal.ITIMER_PROF, struct.unpack_from("q", request)[0] / 1e6)
    sys.argv = [code.co_filename, *map(os.fsdecode, request[16:].split(b"\0")[:-1])]
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__dict__.update(__file__=code.co_filename, __builtins__=builtins)
    if COUNTERS:
        sys.settrace(trace)
    try:
        exec(code, main.__dict__)
    except SystemExit as leaving:
        if leaving.code is not None and not isinstance(leaving.code, int):
            return 1
        if leaving.code:
            return leaving.code & 0xFF
    if "threading" in sys.modules:
        getattr(sys.modules["threading"], "_shutdown")()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    # Closes any file that the program opened on standard output.
    main.__dict__.clear()
    # A finalizer may have printed, and the program may have put the first stream aside.
    for stream in (sys.stdout, sys.__stdout__):
        if stream and not getattr(stream, "closed", False):
            stream.flush()
    return 0


def reply(status: int, usage: resource.struct_rusage) -> None:
    numbers = struct.pack("qqq", status, int((usage.ru_utime + usage.ru_stime) * 1e6), usage.ru_maxrss)
    os.write(CHANNEL, numbers + COUNTERS)


def has_started_a_process() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        # Where the signal is ignored, a child leaves no trace.
        is_ignored = signal.getsignal(signal.SIGCHLD) == signal.SIG_IGN
        return is_ignored or resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss > 0
    return True


def take_one_request(code: CodeType) -> int:
    """Replies before it exits, since the kernel takes a while to free an interpreter."""
    request = os.read(CHANNEL, 1 << 16)
    if not request:
        return 1
    own_id = os.getpid()
    status = run(code, request)
    if os.getpid() != own_id:
        return status
    if not struct.unpack_from("qq", request)[1] and has_started_a_process():
        return 1
    signal.setitimer(signal.ITIMER_PROF, 0)
    REPLIED[0] = 1
    reply(status << 8, resource.getrusage(resource.RUSAGE_SELF))
    return status


def serve() -> None:
    os.close(3)
    path = os.path.join(os.path.dirname(__file__), ENTRY)
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    for name in PRELOADED.intersection(code.co_names):
        # A module of the program's own may have that name.
        if not os.path.exists(os.path.join(os.path.dirname(path), name + ".py")):
            __import__(name)
    if "threading" in sys.modules:
        # A fresh run decides what a thread's exception means.
        setattr(sys.modules["threading"], "excepthook", lambda raised: raised.exc_type is SystemExit or os._exit(1))
    if hasattr(gc, "freeze"):
        gc.freeze()
    while True:
        # It is forked ahead of its request, while the other programs of the try run.
        REPLIED[0] = 0
        child = os.fork()
        if child == 0:
            status = 1
            try:
                status = take_one_request(code)
            finally:
                os._exit(status)
        _, status, usage = os.wait4(child, 0)
        if not REPLIED[0]:
            reply(status, usage)


serve()

"""Calls a solution's function with one JSON argument for each line of input, and prints the result as JSON.

The function's name replaces the mark below. What the solution itself prints goes to standard error.
"""

import bisect
import builtins
import collections
import functools
import heapq
import itertools
import json
import math
import os
import sys
import types
import typing

FUNCTION = "@FUNCTION@"


class Bisect(types.ModuleType):
    """Sources take the name `bisect` both for the module and for its function."""

    __call__ = staticmethod(bisect.bisect)


def ready_names(source: bytes) -> typing.Dict[str, object]:
    """Sources from sites that ask for a function use the names of these modules without importing them."""
    names: typing.Dict[str, object] = {"sys": sys}
    for module in (typing, math, bisect, collections, functools, heapq, itertools):
        names.update({name: getattr(module, name) for name in getattr(module, "__all__", vars(module))})
        names[module.__name__] = module
    for name in ("copy", "operator", "random", "re", "string"):
        if f"{name}.".encode() in source:
            names[name] = __import__(name)
    names["bisect"] = Bisect("bisect")
    vars(names["bisect"]).update(vars(bisect))
    return {**names, **vars(builtins)}


def load_solution() -> types.ModuleType:
    solution = sys.modules["solution"] = types.ModuleType("solution")
    path = os.path.join(os.path.dirname(__file__), "solution.py")
    with open(path, "rb") as source:
        text = source.read()
    # As built-in names, they never pass for the source's own.
    vars(solution)["__builtins__"] = ready_names(text)
    exec(compile(text, path, "exec", dont_inherit=True), vars(solution))
    return solution


def main() -> None:
    # Python would refuse to read or print an integer of over 4,300 digits.
    getattr(sys, "set_int_max_str_digits", lambda _: None)(0)
    arguments = [json.loads(line) for line in sys.stdin if line.strip()]
    result_stream, sys.stdout = sys.stdout, sys.stderr
    solution = load_solution()
    owner = solution.Solution() if hasattr(getattr(solution, "Solution", None), FUNCTION) else solution
    function = getattr(owner, FUNCTION, None)
    if function is None:
        sys.exit(f"the source defines no function {FUNCTION}")
    print(json.dumps(function(*arguments)), file=result_stream, flush=True)


main()

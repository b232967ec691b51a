#!/usr/bin/env python3
"""Runs the unittest modules that are named, and reports each case in the Test Anything Protocol."""

import io
import sys
import unittest


def cases(suite):
    for each in suite:
        yield from cases(each) if isinstance(each, unittest.TestSuite) else [each]


def main():
    suite = unittest.defaultTestLoader.loadTestsFromNames(sys.argv[1:])
    names = [case.id() for case in cases(suite)]
    result = unittest.TextTestRunner(stream=io.StringIO()).run(suite)
    failures = {}
    for case, trace in result.failures + result.errors:
        failures.setdefault(getattr(case, "test_case", case).id(), []).append(f"{case}\n{trace}")
    skips = {getattr(case, "test_case", case).id(): reason for case, reason in result.skipped}
    # A failure in setUpClass has a name of its own.
    names += [name for name in failures if name not in names]
    print(f"1..{len(names)}")
    for number, name in enumerate(names, 1):
        skip = f" # SKIP {skips[name]}" if name in skips and name not in failures else ""
        print(f"{'not ok' if name in failures else 'ok'} {number} - {name}{skip}")
        for trace in failures.get(name, []):
            print(trace, file=sys.stderr)
    return 1 if failures or not names else 0


if __name__ == "__main__":
    sys.exit(main())

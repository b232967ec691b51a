"""An input validator: exits 42 if standard input meets the specs in SPECS, and 43 if not.

It is strict about white space. With `--group NAME`, the input must meet that group's spec too.
"""

from __future__ import annotations

import json
import math
import operator
import re
import sys
from collections import Counter
from typing import Any, Callable, Optional

SPECS = json.loads(r"""@SPECS@""")

Item = dict[str, Any]
Point = tuple[int, int]
# What is left to read after a form: a block, an index in it, and what follows that.
Rest = Optional[tuple[list[Item], int, Any]]

INTEGER = re.compile(r"0|-?[1-9][0-9]{0,19}")
REAL = re.compile(r"(-?(?:0|[1-9][0-9]{0,19}))(?:\.([0-9]+))?")


class Illegal(Exception):
    pass


def require(condition: object, message: str) -> None:
    if not condition:
        raise Illegal(message)


def power(base: int, exponent: int) -> int:
    require(exponent >= 0 and (abs(base) <= 1 or exponent < 128), "a power is out of range")
    return int(base ** exponent)


OPERATORS: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv, "%": operator.mod, "^": power,
    "min": min, "max": max, "gcd": math.gcd, "abs": abs, "<": operator.lt, "==": operator.eq, "!": operator.not_,
}


def is_prime(number: int) -> bool:
    """Miller and Rabin's test, which these bases make exact for 64 bits."""
    bases = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
    if number < 2 or any(number % base == 0 for base in bases):
        return number in bases
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    odd = (number - 1) >> twos
    return all(pow(base, odd, number) == 1 or any(pow(base, odd << i, number) == number - 1 for i in range(twos))
               for base in bases)


def count_parts(vertices: int, edges: list[Point]) -> int:
    parents = list(range(vertices))

    def root(vertex: int) -> int:
        while parents[vertex] != vertex:
            parents[vertex] = parents[parents[vertex]]
            vertex = parents[vertex]
        return vertex

    for u, v in edges:
        parents[root(u)] = root(v)
    return sum(vertex == parent for vertex, parent in enumerate(parents))


def check_graph(rules: Item, vertices: int, edges: list[Point]) -> None:
    ends = edges if rules.get("directed") else [(min(edge), max(edge)) for edge in edges]
    require(rules.get("loops") or all(u != v for u, v in ends), "an edge is a loop")
    require(rules.get("multi") or len(set(ends)) == len(ends), "an edge is repeated")
    if rules.get("connected"):
        require(len(ends) >= vertices - 1 and count_parts(vertices, ends) <= 1, "the graph is not connected")
    successors: dict[int, list[int]] = {}
    for u, v in ends if rules.get("directed") else []:
        successors.setdefault(u, []).append(v)
    if rules.get("acyclic"):
        waiting = Counter(v for _, v in ends)
        free = [u for u in successors if not waiting[u]]
        for u in free:
            for v in successors.get(u, []):
                waiting[v] -= 1
                if not waiting[v]:
                    free.append(v)
        require(not any(waiting.values()), "the graph has a cycle")
    if rules.get("reachable") and rules.get("directed"):
        reached, stack = {0}, [0]
        while stack:
            new = set(successors.get(stack.pop(), [])) - reached
            reached |= new
            stack += new
        require(len(reached) >= vertices, "a vertex cannot be reached")


def turn(a: Point, b: Point, c: Point) -> int:
    cross = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    return (cross > 0) - (cross < 0)


def sides_meet(first: tuple[Point, Point], second: tuple[Point, Point]) -> bool:
    """Each has its lesser end first. Sides that share a corner are neighbours, which have been checked."""
    (a, b), (c, d) = first, second
    if {a, b} & {c, d} or b < c or d < a:
        return False
    return turn(a, b, c) * turn(a, b, d) <= 0 and turn(c, d, a) * turn(c, d, b) <= 0


def check_polygon(corners: list[Point], is_convex: bool) -> None:
    triples = list(zip(corners[-1:] + corners, corners, corners[1:] + corners[:1]))
    if is_convex:
        require(all(turn(*triple) > 0 for triple in triples), "the polygon does not always turn left")
        require(sum(b < a and b < c for a, b, c in triples) == 1, "the polygon goes round more than once")
        return
    require(len(set(corners)) == len(corners), "a corner is repeated")
    require(all(turn(a, b, c) or (a < b) == (b < c) for a, b, c in triples), "the polygon folds back")
    # A sweep from left to right, with the sides that it cuts from the bottom up.
    cut: list[tuple[Point, Point]] = []
    for corner, *others in sorted((b, a, c) for a, b, c in triples):
        low, high = 0, len(cut)
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if turn(*cut[middle], corner) > 0 else (low, middle)
        while low < len(cut) and turn(*cut[low], corner) == 0:
            require(cut.pop(low)[1] == corner, "the polygon touches itself")
        ahead = [other for other in others if other > corner]
        if len(ahead) == 2 and turn(corner, *ahead) < 0:
            ahead.reverse()
        cut[low:low] = [(corner, other) for other in ahead]
        for i in (low, low + len(ahead)):
            require(not (0 < i < len(cut) and sides_meet(cut[i - 1], cut[i])), "the polygon crosses itself")


class Reader:
    def __init__(self, spec: Item, lines: list[str]) -> None:
        self.spec, self.lines = spec, lines
        self.numbers = [0] * spec["slots"]
        self.rows: dict[int, list[list[int]]] = {}
        self.values: dict[int, list[int]] = {}
        # The lines that have been begun, and the place in the last one. Between lines there are no tokens.
        self.line, self.column = 0, 0
        self.tokens: Optional[list[str]] = None

    def evaluate(self, expression: Any) -> int:
        if isinstance(expression, int):
            return expression
        kind, slot, *operands = expression
        if kind == "variable":
            return int(self.numbers[slot])
        if kind in ("&&", "||"):
            return (all if kind == "&&" else any)(map(self.evaluate, operands))
        values = [self.evaluate(operand) for operand in operands]
        if kind == "count":
            return self.values[slot].count(values[0])
        if kind in ("is text", "is sequence"):
            return self.values[slot] == (values if kind == "is text" else self.values[values[0]])
        if kind == "element":
            part: Any = self.rows[slot] if len(values) == 2 else self.values[slot]
            for index in values:
                require(1 <= index <= len(part), "an index is out of range")
                part = part[index - 1]
            return int(part)
        require(kind not in ("/", "%") or values[1], "the spec divides by zero")
        return int(OPERATORS[kind](*values[:1 if kind == "abs" else 2]))

    def size(self, expression: Any, least: int = 0) -> int:
        size = self.evaluate(expression)
        require(size >= least, "a size is too small")
        return size

    def enter_line(self) -> None:
        if self.tokens is None:
            require(self.line < len(self.lines), "the input ends too soon")
            text = self.lines[self.line]
            self.line, self.column, self.tokens = self.line + 1, 0, text.split(" ") if text else []

    def end_line(self) -> None:
        require(self.tokens is None or self.column == len(self.tokens), "the line is too long")
        self.tokens = None

    def take(self, domain: Item, count: int) -> list[Any]:
        """Numbers, or words."""
        low, high = self.evaluate(domain["low"]), self.evaluate(domain["high"])
        line = self.tokens or []
        if domain.get("takes_line") and self.column < len(line):
            tokens, self.column = [" ".join(line[self.column:])], len(line)
            require(not tokens[0].endswith(" "), "the line ends with a space")
        else:
            require(count <= len(line) - self.column or ("regex" in domain and low <= 0), "the line is too short")
            tokens = line[self.column:self.column + count]
            self.column += len(tokens)
            require(all(tokens), "there is an extra space")
        if "regex" in domain:
            tokens += [""] * (count - len(tokens))
            require(all(low <= len(word) <= high and re.fullmatch(domain["regex"], word) for word in tokens),
                    "a word is not allowed")
            require(not domain.get("brackets") or all(map(is_balanced, tokens)), "the brackets are not balanced")
            return tokens
        values = numbers_of(tokens, domain)
        require(not values or (low <= min(values) and max(values) <= high), f"a value is not in {low}..{high}")
        require(not domain.get("prime") or all(map(is_prime, values)), "a number is not prime")
        return values

    def take_line(self, domain: Item, count: int) -> list[Any]:
        self.enter_line()
        values = self.take(domain, count)
        self.end_line()
        return values

    def bind(self, item: Item, rows: list[list[Any]], length: Optional[int] = None) -> None:
        if "regex" in item["domain"]:
            words = [word for row in rows for word in row]
            for mark in item["domain"].get("marks", ""):
                require(sum(word.count(mark) for word in words) == 1, f"{mark} must occur once")
            rows = [list(word.encode("latin-1")) for word in words] if item["is_used"] else []
        slot, values = item["slot"], [value for row in rows for value in row]
        self.rows[slot], self.values[slot] = rows, values
        self.numbers[slot:slot + 4] = [len(values) if length is None else length, sum(values),
                                       min(values, default=0), max(values, default=0)]

    def read_array(self, item: Item) -> None:
        values = self.take(item["domain"], self.size(item["length"]))
        require(not item["distinct"] or len(set(values)) == len(values), "the values are not distinct")
        require(not item["sorted"] or values == sorted(values), "the values are not sorted")
        self.bind(item, [values], len(values))

    def read_edges(self, item: Item) -> None:
        vertices, first = self.size(item["vertices"], item["least_vertices"]), item["first"]
        vertex, edges = {"low": first, "high": first + vertices - 1}, []
        for _ in range(self.size(item["edges"]) if "edges" in item else vertices - 1):
            self.enter_line()
            u, v = self.take(vertex, 2)
            edges.append((u - first, v - first))
            if "weight" in item:
                self.take(item["weight"], 1)
            self.end_line()
        check_graph(item, vertices, edges)

    def read_plain(self, item: Item) -> None:
        kind = item["kind"]
        if kind == "variable":
            (self.numbers[item["slot"]],) = self.take(item["domain"], 1)
        elif kind == "word":
            self.bind(item, [self.take(item["domain"], 1)])
        elif kind == "array":
            self.read_array(item)
        elif kind == "matrix":
            width = self.size(item["columns"])
            self.bind(item, [self.take_line(item["domain"], width) for _ in range(self.size(item["rows"]))])
        elif kind == "parents":
            for child in range(1, self.size(item["vertices"], 1)):
                self.take({"low": item["first"], "high": item["first"] + child - 1}, 1)
        elif kind == "edges":
            self.read_edges(item)
        elif kind == "polygon":
            rows = [self.take_line(item["domain"], 2) for _ in range(self.size(item["corners"], 3))]
            check_polygon([(x, y) for x, y in rows], item["convex"])
        elif kind == "condition":
            require(self.evaluate(item["condition"]), "a condition is not met")
        elif kind == "repeat":
            rounds = Rounds(self, item)
            for _ in range(self.size(item["count"])):
                rounds.read_one()
            rounds.check_sums(rounds.sums)

    def first_that_fits(self, options: Any, attempt: Callable[[Any], None]) -> None:
        start, fault = (self.line, self.column, self.tokens), Illegal("no value fits")
        for option in options:
            self.line, self.column, self.tokens = start
            try:
                return attempt(option)
            except Illegal as error:
                fault = error
        raise fault

    def read_form(self, item: Item, form: list[Item], rest: Rest) -> None:
        for slot in item["slots"]:
            self.numbers[slot] = 0
        self.read_from(form, 0, rest)

    def read_with_hidden(self, item: Item, value: int, rest: Any) -> None:
        require(not item["domain"].get("prime") or is_prime(value), "a hidden number is not prime")
        self.numbers[item["slot"]] = value
        self.read_from(*rest)

    def read_uncounted(self, item: Item, rest: Any) -> None:
        """Reads as many rounds as it can, and then gives them back one by one until the rest fits."""
        rounds, ending = Rounds(self, item), item.get("terminator")
        ends, most = [(self.line, rounds.sums)], self.evaluate(item["most"])
        try:
            while len(ends) <= most and self.line < len(self.lines) and not (
                    ending and re.fullmatch(ending, self.lines[self.line])):
                rounds.read_one()
                ends.append((self.line, rounds.sums))
        except Illegal:
            pass

        def go_on_from(end: tuple[int, list[int]]) -> None:
            self.line, self.tokens = end[0], None
            rounds.check_sums(end[1])
            self.read_from(*rest)

        ends = ends[max(self.evaluate(item["least"]), 0):]
        self.first_that_fits(ends[-1:] if ending else reversed(ends), go_on_from)

    def read_from(self, block: list[Item], start: int, outer: Rest) -> None:
        for index in range(start, len(block) + 1):
            if index > 0 and block[index - 1]["ends_line"]:
                self.end_line()
            if index == len(block):
                break
            item, rest = block[index], (block, index + 1, outer)
            if item["layout"] == "own lines":
                self.end_line()
            if item["layout"] == "tokens":
                self.enter_line()
            if item["kind"] == "either":
                return self.first_that_fits(item["forms"], lambda form: self.read_form(item, form, rest))
            if item["kind"] == "hidden":
                values = range(self.evaluate(item["domain"]["low"]), self.evaluate(item["domain"]["high"]) + 1)
                return self.first_that_fits(values, lambda value: self.read_with_hidden(item, value, rest))
            if item["kind"] == "uncounted":
                return self.read_uncounted(item, rest)
            self.read_plain(item)
        if outer:
            return self.read_from(*outer)
        self.end_line()
        require(block is not self.spec["items"] or self.line == len(self.lines), "the input is too long")


class Rounds:
    """The rounds of one repeat, with the rules that hold among them."""

    def __init__(self, reader: Reader, item: Item) -> None:
        self.reader, self.item = reader, item
        self.sums = [0] * len(item["sums"])
        self.bounds = [reader.evaluate(most) for _, most in item["sums"]]
        self.seen: list[set[Any]] = [set() for _ in item["rules"]]
        self.last: dict[int, Any] = {}

    def read_one(self) -> None:
        reader = self.reader
        reader.read_from(self.item["body"], 0, None)
        for i, rule in enumerate(self.item["rules"]):
            key = tuple((reader.numbers[slot], *reader.values.get(slot, ())) for slot in rule["slots"])
            require(not rule["distinct"] or key not in self.seen[i], "two rounds are the same")
            require(not rule["sorted"] or key >= self.last.get(i, key), "the rounds are not in order")
            self.seen[i].add(key)
            self.last[i] = key
        self.sums = [total + reader.evaluate(term) for total, (term, _) in zip(self.sums, self.item["sums"])]

    def check_sums(self, sums: list[int]) -> None:
        require(all(map(operator.le, sums, self.bounds)), "a sum over the rounds is too large")


def is_balanced(word: str) -> bool:
    depth = 0
    for bracket in word:
        depth += 1 if bracket == "(" else -1
        if depth < 0:
            return False
    return depth == 0


def scaled(token: str, decimals: int) -> int:
    match = REAL.fullmatch(token)
    if not match or len(match[2] or "") > decimals:
        raise Illegal("a number is not plain, or has too many decimals")
    value = int(match[1] + (match[2] or "").ljust(decimals, "0"))
    require(value or token[0] != "-" or "." in token, "zero has no sign")
    return value


def numbers_of(tokens: list[str], domain: Item) -> list[int]:
    if "choices" in domain:
        require(all(token in domain["choices"] for token in tokens), "a token is not one of its choices")
        return [domain["choices"].index(token) for token in tokens]
    if "decimals" in domain:
        return [scaled(token, domain["decimals"]) for token in tokens]
    require(all(map(INTEGER.fullmatch, tokens)), "a token is not a plain integer")
    return list(map(int, tokens))


def main() -> int:
    *lines, last = sys.stdin.buffer.read().decode("utf-8", "replace").split("\n")
    if last:
        print("the last line has no newline", file=sys.stderr)
        return 43
    for name in ["", *sys.argv[2:3]]:
        if name in SPECS:
            reader = Reader(SPECS[name], lines)
            try:
                reader.read_from(SPECS[name]["items"], 0, None)
            except Illegal as fault:
                print(f"line {reader.line}: {fault}", file=sys.stderr)
                return 43
    return 42


if __name__ == "__main__":
    sys.exit(main())

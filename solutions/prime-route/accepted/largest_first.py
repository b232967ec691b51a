"""Measures distances to the target, then always steps to the largest prime that is one step closer."""
import sys
from collections import defaultdict
from math import isqrt

Graph = dict[int, list[int]]


def build_graph() -> Graph:
    """Primes that match one pattern, such as 1*33, are one step apart."""
    by_pattern = defaultdict(list)
    for number in range(1000, 10000):
        if all(number % divisor for divisor in range(2, isqrt(number) + 1)):
            digits = str(number)
            for place in range(4):
                by_pattern[f"{digits[:place]}*{digits[place + 1:]}"].append(number)
    graph: Graph = defaultdict(list)
    for primes in by_pattern.values():
        for prime in primes:
            graph[prime] += [other for other in primes if other != prime]
    return graph


def shortest_route(graph: Graph, start: int, target: int) -> list[int]:
    steps_left = {target: 0}
    queue = [target]
    for prime in queue:
        if start in steps_left:
            break
        for neighbour in graph[prime]:
            if neighbour not in steps_left:
                steps_left[neighbour] = steps_left[prime] + 1
                queue.append(neighbour)
    route = [start]
    for steps in reversed(range(steps_left[start])):
        route.append(max(prime for prime in graph[route[-1]] if steps_left.get(prime) == steps))
    return route


def main() -> None:
    _, *primes = map(int, sys.stdin.read().split())
    graph = build_graph()
    for start, target in zip(primes[::2], primes[1::2]):
        route = shortest_route(graph, start, target)
        print(len(route) - 1)
        print(*route)


if __name__ == "__main__":
    main()

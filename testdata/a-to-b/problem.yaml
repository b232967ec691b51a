name: A to B
limits: {time: 2, memory: 512}
input: "A:1..1e9 B:A+1..1e9"
reference: accepted/greedy.cpp
checker: tokens
generate:
  - {name: near-miss, generator: pairs.cpp, args: "{seed} near-miss", count: 4}
  - {name: overflow, generator: pairs.cpp, args: "{seed} overflow", count: 3}
  - {name: random, generator: pairs.cpp, args: "{seed} random", count: 2}
  - {name: reachable, generator: pairs.cpp, args: "{seed} reachable", count: 5}
  - {name: worst, generator: pairs.cpp, args: "{seed} worst", count: 1}

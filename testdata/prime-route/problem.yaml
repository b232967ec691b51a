name: Prime Route
limits: {time: 2, memory: 256}
input: "T:1..100; repeat T { a:prime(1000..9999) b:prime(1000..9999) }"
reference: accepted/bfs_parents.cpp
checker: prime_route.cpp
protocol: testlib
generate:
  - {name: adjacent, generator: pairs.cpp, args: "{seed} adjacent", count: 1}
  - {name: edge-ends, generator: pairs.cpp, args: "{seed} ends", count: 1}
  - {name: edge-same, generator: pairs.cpp, args: "{seed} same", count: 1}
  - {name: edge-single, generator: pairs.cpp, args: "{seed} random 1", count: 1}
  - {name: leading-zero, generator: pairs.cpp, args: "{seed} leading-zero", count: 3}
  - {name: random, generator: pairs.cpp, args: "{seed} random", count: 5}
  - {name: worst-diameter, generator: pairs.cpp, args: "{seed} diameter", count: 1}
  - {name: worst-far, generator: pairs.cpp, args: "{seed} far", count: 2}

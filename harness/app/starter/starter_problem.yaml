name: "@NAME@"
limits: {time: 2, memory: 256}
input: "n:1..1e5; a[n]:-1e9..1e9"
generate:
  - {name: small, generator: random.cpp, args: "{seed} 1", count: 2}
  - {name: large, generator: random.cpp, args: "{seed} 100000", count: 3}
  # With no generator, inputs are drawn from the spec above.
  - {name: spec, size: max, count: 2}

name: Guess the Number
limits: {time: 1, memory: 256}
input: "N:1..1e9 secret:1..N"
interactor: guess_number.cpp
generate:
  - {name: large, size: random, spec: "N:1e9..1e9 secret:1..N", count: 4}
  - {name: small, size: small, count: 2}

name: Best Stretch
limits: {time: 1, memory: 256}
input: "N:1..1e5; a[N]:-1e9..1e9"
reference: accepted/running_sum.cpp
generate:
  - {name: positive, spec: "N:50..100; a[N]:1..1000", count: 2}
  - {name: small/mixed, spec: "N:50..100; a[N]:-1000..1000", count: 3}
  - {name: small/negative, spec: "N:50..100; a[N]:-1000..-1"}
  - {name: wide, size: max, count: 2}
groups:
  - {name: positive, points: 20, scoring: per-test}
  - {name: small, points: 30, needs: [positive]}
  - {name: full, tests: [wide], points: 50, needs: [small]}

benchmarks = executable(
  'benchmarks',
  files(
    'compare_benchmark.cpp',
    'run_benchmark.cpp',
  ),
  dependencies: [harness, dependency('benchmark'), cpp.find_library('benchmark_main')],
)
benchmark('harness', benchmarks, timeout: 600)

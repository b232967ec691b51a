benchmarks = executable(
  'benchmarks',
  files(
    'algorithms_benchmark.cpp',
    'cluster_benchmark.cpp',
    'compare_benchmark.cpp',
    'run_benchmark.cpp',
  ),
  dependencies: [harness, dependency('benchmark'), cpp.find_library('benchmark_main')],
  override_options: ['unity=off'],
)
benchmark('harness', benchmarks, timeout: 600)

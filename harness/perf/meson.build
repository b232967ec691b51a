perf_sources = files(
  'bench.cpp',
  'git.cpp',
  'growth.cpp',
  'records.cpp',
  'timing.cpp',
)

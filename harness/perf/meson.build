perf_sources = files(
  'baselines.cpp',
  'bench.cpp',
  'bisect.cpp',
  'git.cpp',
  'growth.cpp',
  'profile.cpp',
  'records.cpp',
  'revision.cpp',
  'timing.cpp',
  'versions.cpp',
)

stats_sources = files(
  'growth.cpp',
  'ratio.cpp',
  'sequential.cpp',
  'shifts.cpp',
)

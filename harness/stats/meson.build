stats_sources = files(
  'growth.cpp',
  'ratio.cpp',
  'shifts.cpp',
)

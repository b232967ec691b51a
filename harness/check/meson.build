check_sources = files(
  'compare.cpp',
  'cursor.cpp',
  'hints.cpp',
  'matching_run.cpp',
  'numbers.cpp',
  'ordered.cpp',
  'rejection.cpp',
  'scanning.cpp',
  'unordered.cpp',
)

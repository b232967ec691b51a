check_sources = files(
  'compare.cpp',
  'cursor.cpp',
  'excerpt.cpp',
  'hints.cpp',
  'matching_run.cpp',
  'numbers.cpp',
  'ordered.cpp',
  'protocol.cpp',
  'rejection.cpp',
  'scanning.cpp',
  'unordered.cpp',
)

check_sources = files(
  'byte_loops.cpp',
  'compare.cpp',
  'cursor.cpp',
  'excerpt.cpp',
  'hints.cpp',
  'matching_run.cpp',
  'numbers.cpp',
  'ordered.cpp',
  'protocol.cpp',
  'rejection.cpp',
  'unordered.cpp',
)

check_sources = files(
  'compare.cpp',
  'cursor.cpp',
  'excerpt.cpp',
  'hints.cpp',
  'matching_run.cpp',
  'numbers.cpp',
  'prompts.cpp',
  'protocol.cpp',
  'unordered.cpp',
)

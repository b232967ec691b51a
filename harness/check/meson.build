check_sources = files(
  'compare.cpp',
  'cursor.cpp',
  'excerpt.cpp',
  'hints.cpp',
  'json_values.cpp',
  'matching_run.cpp',
  'numbers.cpp',
  'prompts.cpp',
  'protocol.cpp',
  'unordered.cpp',
)

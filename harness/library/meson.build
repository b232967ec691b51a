library_sources = files(
  'hashed_tests.cpp',
  'library.cpp',
  'problem_index.cpp',
  'tags.cpp',
)

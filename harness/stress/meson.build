stress_sources = files(
  'input_source.cpp',
  'reduce.cpp',
  'reference_range.cpp',
  'search.cpp',
  'stress.cpp',
  'trial.cpp',
)

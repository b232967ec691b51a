stress_sources = files(
  'input_source.cpp',
  'reduce.cpp',
  'search.cpp',
  'stress.cpp',
  'trial.cpp',
)

stress_sources = files(
  'draws.cpp',
  'feedback.cpp',
  'input_source.cpp',
  'probes.cpp',
  'reduce.cpp',
  'reference_range.cpp',
  'search.cpp',
  'source_hints.cpp',
  'stress.cpp',
  'tally.cpp',
  'trial.cpp',
)

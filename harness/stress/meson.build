stress_sources = files(
  'input_source.cpp',
  'reach.cpp',
  'reduce.cpp',
  'search.cpp',
  'stress.cpp',
  'trial.cpp',
  'trial_queue.cpp',
)

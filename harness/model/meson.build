model_sources = files(
  'comparison.cpp',
  'program.cpp',
  'promise.cpp',
  'verdict.cpp',
)

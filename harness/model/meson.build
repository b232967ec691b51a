model_sources = files(
  'comparison.cpp',
  'glob.cpp',
  'program.cpp',
  'promise.cpp',
  'verdict.cpp',
)

model_sources = files(
  'program.cpp',
  'promise.cpp',
  'verdict.cpp',
)

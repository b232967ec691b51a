sandbox_sources = files(
  'filter.cpp',
  'isolation.cpp',
  'process.cpp',
  'sandbox.cpp',
  'scratch.cpp',
  'wire.cpp',
)

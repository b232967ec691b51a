sandbox_sources = files(
  'core_pin.cpp',
  'isolation.cpp',
  'process.cpp',
  'sandbox.cpp',
  'scratch.cpp',
  'wire.cpp',
)

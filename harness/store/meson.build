store_sources = files(
  'cache.cpp',
  'history.cpp',
)

store_sources = files(
  'cache.cpp',
)

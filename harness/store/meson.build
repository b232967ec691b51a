store_sources = files(
  'cache.cpp',
  'entry_check.cpp',
  'history.cpp',
  'name_set.cpp',
)

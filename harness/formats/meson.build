formats_sources = files(
  'load.cpp',
  'loose.cpp',
  'native.cpp',
  'settings.cpp',
  'test_folder.cpp',
)

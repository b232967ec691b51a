formats_sources = files(
  'archive.cpp',
  'cph.cpp',
  'load.cpp',
  'loose.cpp',
  'native.cpp',
  'settings.cpp',
  'test_folder.cpp',
  'test_names.cpp',
)

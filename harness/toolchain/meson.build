toolchain_sources = files(
  'commands.cpp',
  'headers.cpp',
  'java_names.cpp',
  'language.cpp',
  'prebuilt.cpp',
  'program_loader.cpp',
  'toolchain.cpp',
)

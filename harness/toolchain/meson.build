toolchain_sources = files(
  'flags.cpp',
  'headers.cpp',
  'language.cpp',
  'modules.cpp',
  'program_loader.cpp',
  'source_access.cpp',
  'source_outline.cpp',
  'toolchain.cpp',
)

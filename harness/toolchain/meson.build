toolchain_sources = files(
  'bundle.cpp',
  'flags.cpp',
  'headers.cpp',
  'language.cpp',
  'modules.cpp',
  'program_loader.cpp',
  'shims.cpp',
  'source_access.cpp',
  'source_lines.cpp',
  'source_outline.cpp',
  'toolchain.cpp',
)

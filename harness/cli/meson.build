cli_sources = files(
  'command.cpp',
  'describe.cpp',
  'main.cpp',
  'options.cpp',
  'parse.cpp',
  'publish.cpp',
  'run.cpp',
  'terminal.cpp',
)

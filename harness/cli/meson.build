cli_sources = files(
  'command.cpp',
  'describe.cpp',
  'main.cpp',
  'options.cpp',
  'parse.cpp',
  'publish.cpp',
  'run.cpp',
  'run_timing.cpp',
  'terminal.cpp',
)

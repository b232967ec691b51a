exec_sources = files(
  'builder.cpp',
  'carry_out.cpp',
  'executor.cpp',
  'fork_server.cpp',
  'instruction_count.cpp',
  'local_executor.cpp',
  'precompiled_headers.cpp',
  'referee.cpp',
  'solution_run.cpp',
  'test_files.cpp',
  'workbench.cpp',
)

exec_sources = files(
  'attached_run.cpp',
  'builder.cpp',
  'execute.cpp',
  'interaction.cpp',
  'job_pool.cpp',
  'profilers.cpp',
  'program_run.cpp',
  'referee.cpp',
  'runner.cpp',
  'sandbox_pool.cpp',
)

service_sources = files(
  'companion_server.cpp',
  'judge0_routes.cpp',
  'judge0_submission.cpp',
  'judge_server.cpp',
  'run_code.cpp',
)

judge_sources = files(
  'contender.cpp',
  'evaluate.cpp',
  'faults.cpp',
  'judge.cpp',
  'prepare.cpp',
  'promises.cpp',
  'sanitizer.cpp',
  'test_jobs.cpp',
  'tools.cpp',
  'validation.cpp',
)

judge_sources = files(
  'diagnose.cpp',
  'evaluate.cpp',
  'judge.cpp',
  'judgement.cpp',
  'prepare.cpp',
  'promises.cpp',
  'scoring.cpp',
  'strength.cpp',
  'test_inputs.cpp',
  'time_limit.cpp',
  'tools.cpp',
  'validation.cpp',
)

unit_tests = executable(
  'unit-tests',
  files(
    'unit/compare_property_test.cpp',
    'unit/compare_test.cpp',
    'unit/decoding_test.cpp',
    'unit/enumerate_test.cpp',
    'unit/evaluate_test.cpp',
    'unit/growth_test.cpp',
    'unit/hints_test.cpp',
    'unit/history_test.cpp',
    'unit/protocol_test.cpp',
    'unit/ratio_test.cpp',
    'unit/report_test.cpp',
    'unit/sandbox_test.cpp',
    'unit/scoring_test.cpp',
    'unit/shrink_test.cpp',
    'unit/spec_test.cpp',
    'unit/text_test.cpp',
    'unit/units_test.cpp',
    'unit/verdict_test.cpp',
  ),
  dependencies: [harness, dependency('gtest', main: true), dependency('gmock'), cpp.find_library('rapidcheck')],
  cpp_pch: '../pch/tests.hpp',
  override_options: ['optimization=0'],
)
test('unit', unit_tests, protocol: 'gtest', timeout: 600)

foreach topic : [
  'bench',
  'bundled_programs',
  'cache',
  'checkers',
  'classroom',
  'cluster',
  'command_line',
  'daily_loop',
  'growth',
  'hardship',
  'history',
  'html',
  'icpc',
  'interactive',
  'isolation',
  'languages',
  'layers',
  'library_checker',
  'manual',
  'polygon',
  'problem_sets',
  'stress',
  'subtasks',
  'test_folders',
  'verdicts',
]
  test(
    topic,
    python,
    args: ['-B', files('e2e/tap.py'), 'test_' + topic],
    protocol: 'tap',
    depends: gavel,
    env: {'GAVEL': gavel.full_path(), 'BUILD_DIR': meson.project_build_root()},
    suite: 'e2e',
    timeout: 1200,
  )
endforeach

# scripts/fuzz links these with libFuzzer. Here they are only compiled, to keep them working and linted.
static_library('fuzz-targets', 'fuzz/compare_fuzzer.cpp', 'fuzz/spec_fuzzer.cpp', dependencies: harness, override_options: ['optimization=0'])

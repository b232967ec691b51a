project(
  'gavel',
  ['c', 'cpp'],
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'warning_level=2', 'optimization=2', 'debug=false', 'unity=on', 'unity_size=64'],
)

# How contest programs are compiled, both here and by gavel, whose language table is filled from these lists.
contest_c_flags = ['-O2', '-std=gnu17']
contest_cpp_flags = ['-O2', '-std=gnu++20']
contest_link_flags = ['-static']

if get_option('boost_headers') != ''
  add_project_arguments('-isystem' + get_option('boost_headers'), language: 'cpp')
endif

subdir('harness')

# One line for each C or C++ program: its source, then any warning that it trips on purpose ('-Wno-...').
contest_programs = [
  ['checkers/guess_number.cpp'],
  ['checkers/prime_route.cpp'],
  ['generators/a-to-b/pairs.cpp'],
  ['generators/prime-path/pairs.cpp'],
  ['generators/prime-route/pairs.cpp'],
  ['solutions/a-to-b/accepted/bfs.cpp'],
  ['solutions/a-to-b/accepted/greedy.cpp'],
  ['solutions/a-to-b/rejected/bfs_32_bit.cpp'],
  ['solutions/a-to-b/wrong_answer/always_minus_one.c'],
  ['solutions/best-stretch/accepted/running_sum.cpp'],
  ['solutions/best-stretch/partially_accepted/empty_stretch.cpp'],
  ['solutions/best-stretch/partially_accepted/prints_32_bits.cpp'],
  ['solutions/guess-number/accepted/bisect.cpp'],
  ['solutions/guess-number/time_limit_exceeded/no_flush.cpp'],
  ['solutions/guess-number/wrong_answer/keeps_the_guess.cpp'],
  ['solutions/prime-path/accepted/all_pairs.cpp'],
  ['solutions/prime-path/accepted/bfs.cpp'],
  ['solutions/prime-path/rejected/bfs_unshifted_start.cpp'],
  ['solutions/prime-path/time_limit_exceeded/dfs_all_paths.cpp'],
  ['solutions/prime-path/wrong_answer/leading_zero.cpp'],
  ['solutions/prime-route/accepted/bfs_parents.cpp'],
  ['solutions/prime-route/wrong_answer/dfs_long_route.cpp'],
  ['solutions/prime-route/wrong_answer/leaves_the_primes.cpp'],
]

# However the harness is configured, only the contest flags shape a contest program.
contest_options = [
  'c_std=none',
  'cpp_std=none',
  'optimization=plain',
  'debug=false',
  'b_coverage=false',
  'b_lto=false',
  'b_ndebug=false',
  'b_sanitize=none',
  'unity=off',
]

prebuilt_entries = []
foreach program : contest_programs
  source = program[0]
  is_c = source.endswith('.c')
  flags = (is_c ? contest_c_flags : contest_cpp_flags) + ['-DONLINE_JUDGE']
  exemptions = []
  foreach word : program
    exemptions += word.startswith('-Wno-') ? [word] : []
  endforeach
  built = executable(
    source.underscorify(),
    source,
    c_args: flags + exemptions,
    cpp_args: flags + exemptions,
    link_args: contest_link_flags + (is_c ? ['-lm'] : []),
    implicit_include_directories: false,
    override_options: contest_options,
  )
  prebuilt_entries += [files(source), built, ' '.join(flags + contest_link_flags)]
endforeach

prebuilt = custom_target(
  'prebuilt',
  output: 'prebuilt.json',
  command: [find_program('python3'), '-B', files('scripts/write_prebuilt.py'), '@OUTPUT@', prebuilt_entries],
  depend_files: files('scripts/includes.py'),
  build_by_default: true,
)

foreach problem : ['a-to-b', 'best-stretch', 'guess-number', 'prime-path', 'prime-route']
  test(
    problem,
    gavel,
    args: ['judge', '--prebuilt', prebuilt.full_path(), 'testdata' / problem],
    depends: prebuilt,
    env: {'GAVEL_CACHE': meson.project_build_root() / 'gavel-cache'},
    workdir: meson.project_source_root(),
    suite: 'problems',
    is_parallel: false,
    timeout: 300,
  )
endforeach

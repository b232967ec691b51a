cpp = meson.get_compiler('cpp')
python = find_program('python3')
harness_includes = include_directories('.')

if not cpp.has_header('boost/process/v2.hpp', args: get_option('boost_headers') == '' ? [] : ['-isystem' + get_option('boost_headers')])
  error('Boost.Process v2 is missing: install Boost 1.81 or later')
endif

# Static where possible, since every shared library costs start-up time.
static_libraries = []
foreach names : [['sqlite3', 'sqlite3'], ['pugixml', 'pugixml'], ['yaml-cpp', 'yaml-cpp'], ['seccomp', 'libseccomp']]
  shared = dependency(names[1])
  archive = cpp.find_library(names[0], static: true, required: false)
  static_libraries += archive.found() ? [shared.partial_dependency(compile_args: true, includes: true), archive] : shared
endforeach

# Used as headers alone.
if not cpp.has_header('kainjow/mustache.hpp')
  error('Kainjow Mustache is missing: install version 4 or later')
endif
if not cpp.has_header('toml++/toml.h')
  error('toml++ is missing: install version 3 or later')
endif

libraries = [
  dependency('fmt'),
  dependency('threads'),
  dependency('libcrypto'),
  dependency('libnats'),
  dependency('libzip'),
  cpp.find_library('SQLiteCpp'),
  static_libraries,
  # Header-only before Boost 1.86.
  cpp.find_library('boost_process', required: false),
]

helper = executable(
  'gavel-helper',
  files(
    'sandbox/helper/landlock.cpp',
    'sandbox/helper/main.cpp',
    'sandbox/helper/namespaces.cpp',
    'sandbox/helper/process_tree.cpp',
    'sandbox/helper/spawn.cpp',
    'sandbox/helper/supervisor.cpp',
    'sandbox/scratch.cpp',
    'sandbox/wire.cpp',
  ),
  link_args: ['-static', '-s', '-Wl,--gc-sections'],
  override_options: ['b_sanitize=none', 'b_coverage=false'],
)



http_server = shared_module(
  'http-server',
  'cli/plugin/http_server.cpp',
  name_prefix: '',
  dependencies: dependency('cpp-httplib'),
  link_args: '-s',
)

starter_sources = files(
  'cli/starter/starter_accepted.cpp',
  'cli/starter/starter_generator.cpp',
  'cli/starter/starter_wrong.cpp',
)

resources = [
  helper,
  starter_sources,
  files('cli/starter/starter_problem.yaml', 'cli/starter/starter_statement.md'),
  http_server,
  files('toolchain/fork_servers/fork_server.c', 'toolchain/fork_servers/fork_server.py'),
  files(
    'report/html/elements.js',
    'report/html/evidence.js',
    'report/html/grid.js',
    'report/html/plot.js',
    'report/html/problem.js',
    'report/html/report.css',
    'report/html/report.html',
    'report/html/report.js',
    'report/html/timings.js',
  ),
  configure_file(input: 'version.txt.in', output: 'version.txt', configuration: {'VERSION': meson.project_version()}),
  configure_file(
    input: 'toolchain/languages.yaml.in',
    output: 'languages.yaml',
    configuration: {
      'C_FLAGS': ', '.join(contest_c_flags),
      'CPP_FLAGS': ', '.join(contest_cpp_flags),
      'LINK_FLAGS': ', '.join(contest_link_flags),
    },
  ),
]

sources = []
foreach layer : ['base', 'model', 'store', 'sandbox', 'stats', 'spec', 'formats', 'check', 'toolchain', 'exec', 'judge', 'cluster', 'stress', 'perf', 'report', 'cli']
  subdir(layer)
  sources += get_variable(layer + '_sources')
endforeach

sources += custom_target('resources', input: resources, output: 'resources.cpp', command: [python, files('embed.py'), '@OUTPUT@', '@INPUT@'])

harness = declare_dependency(
  link_with: static_library('harness', sources, dependencies: libraries, cpp_args: '-DBOOST_PROCESS_USE_STD_FS', cpp_pch: 'pch/common.hpp', pic: false),
  include_directories: harness_includes,
  dependencies: libraries,
)

gavel = executable('gavel', 'cli/main.cpp', dependencies: harness, install: true)

data = get_option('datadir')
foreach form : [
  ['man', 'gavel.1', get_option('mandir') / 'man1'],
  ['bash', 'gavel.bash', data / 'bash-completion/completions'],
  ['zsh', '_gavel', data / 'zsh/site-functions'],
  ['fish', 'gavel.fish', data / 'fish/vendor_completions.d'],
]
  custom_target(output: form[1], command: [gavel, 'describe', form[0]], capture: true, install: true, install_dir: form[2])
endforeach
install_subdir('../docs', install_dir: data / 'doc/gavel')
install_data('../README.md', '../packaging/nats-server.conf', install_dir: data / 'doc/gavel')

if get_option('tests')
  # Users' compilers build these. They are here so that the warnings and the linters see them too.
  static_library('embedded-sources', 'toolchain/fork_servers/fork_server.c', starter_sources)
  subdir('tests')
  subdir('benchmarks')
endif

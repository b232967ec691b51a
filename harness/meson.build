cpp = meson.get_compiler('cpp')
python = find_program('python3')
harness_includes = include_directories('.')

if not cpp.has_header('boost/process/v2.hpp', args: get_option('boost_headers') == '' ? [] : ['-isystem' + get_option('boost_headers')])
  error('Boost.Process v2 is missing: install Boost 1.81 or later')
endif

# Static where possible, since every shared library costs start-up time.
sqlite = cpp.find_library('sqlite3', static: true, required: false)
if not sqlite.found()
  sqlite = dependency('sqlite3')
endif
pugixml = cpp.find_library('pugixml', static: true, required: false)
if not pugixml.found()
  pugixml = dependency('pugixml')
endif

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
  dependency('libseccomp'),
  dependency('libzip'),
  dependency('yaml-cpp'),
  cpp.find_library('SQLiteCpp'),
  sqlite,
  pugixml,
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

# Users' compilers build this one. It is here so that the warnings and linters see it too.
static_library('fork-server-check', 'toolchain/fork_servers/fork_server.c', build_by_default: get_option('tests'))

http_server = shared_module(
  'http-server',
  'cli/plugin/http_server.cpp',
  name_prefix: '',
  dependencies: dependency('cpp-httplib'),
  link_args: '-s',
)

resources = [
  helper,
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
foreach layer : ['base', 'model', 'store', 'sandbox', 'stats', 'spec', 'formats', 'check', 'toolchain', 'exec', 'judge', 'stress', 'perf', 'report', 'cli']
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

if get_option('tests')
  subdir('tests')
  subdir('benchmarks')
endif

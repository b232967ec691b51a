cpp = meson.get_compiler('cpp')
python = find_program('python3')
embed = [python, files('tools/embed.py')]
harness_includes = include_directories('.')

if not cpp.has_header('boost/process/v2.hpp', args: get_option('boost_headers') == '' ? [] : ['-isystem' + get_option('boost_headers')])
  error('Boost.Process v2 is missing: install Boost 1.81 or later')
endif

# Static where possible, since every shared library costs start-up time.
static_libraries = []
foreach names : [['crypto', 'libcrypto'], ['sqlite3', 'sqlite3'], ['pugixml', 'pugixml'], ['yaml-cpp', 'yaml-cpp']]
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

# Built into the program, and loaded by the commands that use them; see base/module.hpp.
module_options = {'name_prefix': '', 'override_options': ['b_sanitize=none', 'b_coverage=false']}
modules = [shared_module('http-server', 'cli/plugin/http_server.cpp', dependencies: dependency('cpp-httplib'), link_args: '-s', name_prefix: '')]
module_headers = []
foreach name : ['nats', 'zip']
  library = dependency('lib' + name)
  modules += shared_module(name, 'tools/empty_module.c', dependencies: library, link_args: ['-s', '-Wl,--no-as-needed'], kwargs: module_options)
  module_headers += library.partial_dependency(compile_args: true, includes: true)
endforeach

libraries = [
  dependency('fmt'),
  dependency('threads'),
  module_headers,
  cpp.find_library('SQLiteCpp'),
  static_libraries,
  # Header-only before Boost 1.86.
  cpp.find_library('boost_process', required: false),
]

helper = executable(
  'gavel-helper',
  files(
    'sandbox/core_pin.cpp',
    'sandbox/helper/landlock.cpp',
    'sandbox/helper/main.cpp',
    'sandbox/helper/namespaces.cpp',
    'sandbox/helper/notifications.cpp',
    'sandbox/helper/output_pipe.cpp',
    'sandbox/helper/process_tree.cpp',
    'sandbox/helper/spawn.cpp',
    'sandbox/helper/supervisor.cpp',
    'sandbox/scratch.cpp',
    'sandbox/wire.cpp',
  ),
  link_args: ['-static', '-s', '-Wl,--gc-sections'],
  override_options: ['b_sanitize=none', 'b_coverage=false'],
)

sources = []
foreach layer : ['base', 'model', 'store', 'sandbox', 'stats', 'spec', 'formats', 'check', 'toolchain', 'exec', 'judge', 'cluster', 'stress', 'perf', 'report', 'cli']
  subdir(layer)
  sources += get_variable(layer + '_sources')
endforeach

layers = static_library('layers', sources, dependencies: libraries, cpp_args: '-DBOOST_PROCESS_USE_STD_FS', cpp_pch: 'pch/common.hpp', pic: false)

# The programs in tools/ do at build time what gavel would otherwise do at every start.
tool_objects = layers.extract_objects(base_sources)
no_resources = custom_target(output: 'no_resources.cpp', command: [embed, '@OUTPUT@'])
write_filter = executable('write-filter', 'tools/write_filter.cpp', no_resources, objects: tool_objects, dependencies: [libraries, dependency('libseccomp')])
yaml_to_json = executable('yaml-to-json', 'tools/yaml_to_json.cpp', no_resources, objects: tool_objects, dependencies: libraries)

filters = []
foreach name : ['namespaces', 'namespaces-children', 'landlock', 'landlock-children', 'notify-fork', 'notify-chmod']
  filters += custom_target(output: name + '.bpf', command: [write_filter, '@OUTPUT@'])
endforeach

language_table = custom_target(
  output: 'languages.json',
  input: configure_file(
    input: 'toolchain/languages.yaml.in',
    output: 'languages.yaml',
    configuration: {
      'C_FLAGS': ', '.join(contest_c_flags),
      'CPP_FLAGS': ', '.join(contest_cpp_flags),
      'LINK_FLAGS': ', '.join(contest_link_flags),
    },
  ),
  command: [yaml_to_json, '@INPUT@', '@OUTPUT@'],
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
  modules,
  filters,
  language_table,
  files('toolchain/header_warm_up.hpp', 'toolchain/fork_servers/fork_server.c', 'toolchain/fork_servers/fork_server.py'),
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
]

embedded = custom_target(input: resources, output: 'resources.cpp', command: [embed, '@OUTPUT@', '@INPUT@'])

harness = declare_dependency(
  link_with: [layers, static_library('resources', embedded, pic: false)],
  include_directories: harness_includes,
  dependencies: libraries,
)

# Binding the shared C++ library's symbols would take a tenth of a short run.
gavel = executable('gavel', 'cli/main.cpp', dependencies: harness, link_args: get_option('b_sanitize') == 'none' ? cpp.get_supported_link_arguments('-static-libstdc++') : [], install: true)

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
install_data('../README.md', '../CHANGELOG.md', '../packaging/nats-server.conf', install_dir: data / 'doc/gavel')
install_data('../packaging/nats-server.conf', install_dir: data / 'gavel')
install_data('../packaging/gavel-nats-server', install_dir: get_option('bindir'))

if get_option('tests')
  # Users' compilers build these. They are here so that the warnings and the linters see them too.
  static_library('embedded-sources', 'toolchain/fork_servers/fork_server.c', starter_sources)
  subdir('tests')
  subdir('benchmarks')
endif

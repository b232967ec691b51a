cpp = meson.get_compiler('cpp')
python = find_program('python3')
embed = [python, files('tools/embed.py')]
harness_includes = include_directories('.')

if not cpp.has_header('boost/process/v2.hpp', args: get_option('boost_headers') == '' ? [] : ['-isystem' + get_option('boost_headers')])
  error('Boost.Process v2 is missing: install Boost 1.81 or later')
endif

# Static where possible, since every shared library costs start-up time.
libraries = [dependency('threads'), dependency('fmt'), dependency('libcrypto'), dependency('libzip'), dependency('libnats')]
libraries += cpp.find_library('SQLiteCpp')
foreach names : [['sqlite3', 'sqlite3'], ['pugixml', 'pugixml'], ['yaml-cpp', 'yaml-cpp'], ['utf8proc', 'libutf8proc'], ['gumbo', 'gumbo'], ['cmark', 'libcmark']]
  shared = dependency(names[1])
  archive = cpp.find_library(names[0], static: true, required: false)
  libraries += archive.found() ? [shared.partial_dependency(compile_args: true, includes: true), archive] : shared
endforeach
csv = cpp.find_library('csv', static: true, required: false)
libraries += csv.found() ? csv : cpp.find_library('csv')
unpacked_boost = get_option('boost_headers') == '' ? [] : [get_option('boost_headers') / '../lib']
boost_url = cpp.find_library('boost_url', static: true, required: false, dirs: unpacked_boost)
libraries += boost_url.found() ? boost_url : cpp.find_library('boost_url')
# Header-only before Boost 1.86.
libraries += cpp.find_library('boost_process', required: false)

http = dependency('cpp-httplib')

foreach header : ['kainjow/mustache.hpp', 'toml++/toml.h', 'cereal/cereal.hpp']
  if not cpp.has_header(header)
    error(header + ' is missing: scripts/packages names its package')
  endif
endforeach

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

# Meson would precompile the header again for each library. Where the flags differ from these, GCC reads it as text.
common_header = configure_file(input: 'pch/common.hpp', output: 'common.hpp', copy: true)
precompiled_header = declare_dependency()
if cpp.get_id() == 'gcc'
  precompiled_header = declare_dependency(
    sources: custom_target(
      input: common_header,
      output: ['common.hpp.gch', 'common_is_precompiled.h'],
      command: ['sh', '-c', 'touch "$0" && exec "$@"', '@OUTPUT1@', cpp.cmd_array(), '-std=c++20', '-O1', '-pthread', '-D_FILE_OFFSET_BITS=64', '-x', 'c++-header', '@INPUT@', '-o', '@OUTPUT0@'],
    )[1],
    compile_args: ['-include', meson.current_build_dir() / 'common.hpp', '-Wno-invalid-pch'],
  )
endif

# Each layer is one library, and one unit of compilation. Most only start and wait for other programs, so optimising
# them fully would cost much build time and save none.
optimisation = get_option('optimization') == '2' ? {'check': '2', 'base': '1', 'spec': '1'} : {}
light = ['optimization=' + (get_option('optimization') == '2' ? 'g' : get_option('optimization'))]
layers = {}
foreach layer : ['base', 'model', 'store', 'sandbox', 'stats', 'spec', 'formats', 'check', 'toolchain', 'infer', 'exec', 'judge', 'cluster', 'stress', 'perf', 'library', 'audit', 'course', 'app', 'report', 'service', 'cli']
  subdir(layer)
  layers += {
    layer: static_library(
      layer,
      get_variable(layer + '_sources'),
      dependencies: [libraries, precompiled_header, layer == 'service' ? http.partial_dependency(compile_args: true) : []],
      cpp_args: '-DBOOST_PROCESS_USE_STD_FS',
      override_options: layer in optimisation ? ['optimization=' + optimisation[layer]] : light,
      pic: false,
    ),
  }
endforeach

# The programs in tools/ do at build time what gavel would otherwise do at every start.
no_resources = custom_target(output: 'no_resources.cpp', command: [embed, '@OUTPUT@'])
tool_options = {'link_with': layers['base'], 'override_options': light}
write_filter = executable('write-filter', 'tools/write_filter.cpp', no_resources, dependencies: [libraries, precompiled_header, dependency('libseccomp')], kwargs: tool_options)
yaml_to_json = executable('yaml-to-json', 'tools/yaml_to_json.cpp', no_resources, dependencies: [libraries, precompiled_header], kwargs: tool_options)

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
  'app/starter/starter_accepted.cpp',
  'app/starter/starter_generator.cpp',
  'app/starter/starter_wrong.cpp',
)

resources = [
  helper,
  starter_sources,
  files('app/starter/starter_problem.yaml', 'app/starter/starter_statement.md'),
  files('formats/export/programs/compare_lines.py', 'formats/export/programs/spec_validator.py'),
  files('app/call_function.py'),
  filters,
  language_table,
  files('toolchain/header_warm_up.hpp', 'toolchain/fork_servers/fork_server.c', 'toolchain/fork_servers/fork_server.py', 'toolchain/profilers/profile_python.py'),
  files(
    'report/html/audit.js',
    'report/html/elements.js',
    'report/html/evidence.js',
    'report/html/flame.js',
    'report/html/grid.js',
    'report/html/marks.js',
    'report/html/plot.js',
    'report/html/problem.js',
    'report/html/report.css',
    'report/html/report.html',
    'report/html/report.js',
    'report/html/scores.js',
    'report/html/timings.js',
  ),
  configure_file(input: 'version.txt.in', output: 'version.txt', configuration: {'VERSION': meson.project_version()}),
]

embedded = custom_target(input: resources, output: 'resources.cpp', command: [embed, '@OUTPUT@', '@INPUT@'])

library_layers = [static_library('resources', embedded, pic: false)]
foreach name, layer : layers
  library_layers += name == 'cli' ? [] : [layer]
endforeach
harness = declare_dependency(link_with: library_layers, include_directories: harness_includes, dependencies: libraries)

program_options = {'link_whole': layers['cli'], 'override_options': light, 'install': true}
server = executable('gavel-server', 'cli/programs/gavel_server.cpp', dependencies: [harness, precompiled_header, http], kwargs: program_options)
gavel = executable('gavel', 'cli/programs/gavel.cpp', dependencies: [harness, precompiled_header], link_depends: server, kwargs: program_options)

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
install_data('../packaging/nats-server.conf', '../packaging/gavel-serve.service', install_dir: data / 'gavel')
install_data('../packaging/gavel-nats-server', install_dir: get_option('bindir'))

if get_option('tests')
  # Users' compilers build these. They are here so that the warnings and the linters see them too.
  static_library('embedded-sources', 'toolchain/fork_servers/fork_server.c', starter_sources, override_options: ['unity=off'])
  subdir('tests')
  subdir('benchmarks')
endif

report_sources = files(
  'csv.cpp',
  'diagnostics.cpp',
  'evidence.cpp',
  'excerpt.cpp',
  'json.cpp',
  'machine.cpp',
  'paint.cpp',
  'result_tables.cpp',
  'stress.cpp',
  'table.cpp',
  'terminal.cpp',
)

audit_sources = files(
  'audit.cpp',
  'mutants.cpp',
  'mutations.cpp',
  'probes.cpp',
)

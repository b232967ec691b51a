cluster_sources = files(
  'client_files.cpp',
  'client_link.cpp',
  'cluster_executor.cpp',
  'codec.cpp',
  'nats.cpp',
  'protocol.cpp',
  'server_options.cpp',
  'worker.cpp',
)

service_sources = files(
  'companion_server.cpp',
)

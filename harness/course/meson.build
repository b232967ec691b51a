course_sources = files(
  'marks.cpp',
  'project.cpp',
  'roster.cpp',
  'students.cpp',
)

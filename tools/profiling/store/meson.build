store_dep = declare_dependency(
  link_with: static_library('store', 'codec.c', 'connection.c', 'reader.c', 'schema.c',
    'snapshot.c', 'trim.c', 'waiting_rows.c', 'write_access.c', 'writer.c',
    dependencies: [common_dep, sqlite_dep]),
  include_directories: profiling_include,
  dependencies: [common_dep, sqlite_dep],
)

store_dep = declare_dependency(
  link_with: static_library('store', 'codec.c', 'connection.c', 'schema.c', 'store.c', 'writer.c',
    dependencies: [common_dep, sqlite_dep]),
  include_directories: profiling_include,
  dependencies: [common_dep, sqlite_dep],
)

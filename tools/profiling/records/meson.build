records_needs = [base_dep]
records_dep = declare_dependency(
  link_with: static_library('records', 'decoder.c', 'queue.c',
    dependencies: records_needs, include_directories: profiling_include),
  include_directories: profiling_include,
  dependencies: records_needs,
)

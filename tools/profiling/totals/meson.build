totals_needs = [store_dep, tasks_dep]
totals_dep = declare_dependency(
  link_with: static_library('totals', 'call_tree.c', 'counts.c', 'late_names.c', 'pipeline.c', 'stacks.c',
    'unsampled.c',
    dependencies: totals_needs, include_directories: profiling_include),
  include_directories: profiling_include,
  dependencies: totals_needs,
)

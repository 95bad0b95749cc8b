measure_dep = declare_dependency(
  link_with: static_library('measure', 'command.c', 'counters.c', 'counters_open.c', 'cpu_watch.c',
    'process_tree.c', 'target_scope.c', 'measure_options.c', 'selection.c',
    'selection_plan.c', 'system.c', 'target.c', dependencies: [common_dep, database_dep]),
  include_directories: profiling_include,
  dependencies: [common_dep, database_dep],
)

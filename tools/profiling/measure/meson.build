measure_sources = files('availability.c', 'command.c', 'counters.c', 'counters_open.c',
  'cpu_watch.c', 'formula.c', 'inputs.c', 'kernel_events.c', 'machine.c', 'measure_options.c',
  'process_tree.c', 'process_view.c', 'selected_event.c', 'selection.c', 'selector_metrics.c',
  'selector_plan.c', 'selector_specs.c', 'system.c', 'target.c', 'target_scope.c')
measure_dep = declare_dependency(
  link_with: static_library('measure', measure_sources, dependencies: [common_dep, database_dep]),
  include_directories: profiling_include,
  dependencies: [common_dep, database_dep],
)

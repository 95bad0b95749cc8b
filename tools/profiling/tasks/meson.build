tasks_needs = [names_dep, records_dep]
tasks_dep = declare_dependency(
  link_with: static_library('tasks', 'mappings.c', 'process.c', 'tasks.c',
    dependencies: tasks_needs, include_directories: profiling_include),
  include_directories: profiling_include,
  dependencies: tasks_needs,
)

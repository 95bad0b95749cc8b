common_include = include_directories('.')

common_dep = declare_dependency(include_directories: common_include, dependencies: front_end_dep)

database_dep = declare_dependency(
  link_with: static_library('database', 'cpuinfo.c', 'database.c', 'plan_input.c', 'runs.c',
    dependencies: [common_dep, tables_dep]),
  dependencies: [common_dep, tables_dep],
)

if json_dep.found()
  json_out_dep = declare_dependency(
    link_with: static_library('json_out', 'json_out.c', dependencies: [common_dep, json_dep]),
    dependencies: [common_dep, json_dep],
  )
endif

common_include = include_directories('.')

common_dep = declare_dependency(
  link_with: static_library('common', 'counter_text.c', dependencies: front_end_dep),
  include_directories: common_include,
  dependencies: front_end_dep,
)

database_dep = declare_dependency(
  link_with: static_library('database', 'database.c', 'refusal.c', 'runs.c', 'specs.c',
    dependencies: [common_dep, tables_dep]),
  dependencies: [common_dep, tables_dep],
)

if json_dep.found()
  json_out_dep = declare_dependency(
    link_with: static_library('json_out', 'json_out.c', dependencies: [common_dep, json_dep]),
    dependencies: [common_dep, json_dep],
  )
endif

common_include = include_directories('.')

if not is_variable('words_sources')
  words_include = include_directories('../../gen/words')
  front_end_dep = declare_dependency(dependencies: front_end_dep, include_directories: words_include,
    link_with: static_library('words', '../../gen/words/counter_text.c',
      '../../gen/words/refusal.c', '../../gen/words/specs.c', dependencies: front_end_dep))
endif

common_dep = declare_dependency(include_directories: common_include, dependencies: front_end_dep)

database_dep = declare_dependency(
  link_with: static_library('database', 'cpuinfo.c', 'database.c', 'runs.c',
    dependencies: [common_dep, tables_dep]),
  dependencies: [common_dep, tables_dep],
)

if json_dep.found()
  json_out_dep = declare_dependency(
    link_with: static_library('json_out', 'json_out.c', dependencies: [common_dep, json_dep]),
    dependencies: [common_dep, json_dep],
  )
endif

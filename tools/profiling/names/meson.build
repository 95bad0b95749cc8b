names_dep = declare_dependency(
  link_with: static_library('names', 'elf_file.c', 'elf_functions.c', 'kallsyms.c',
    'key_table.c', 'modules.c', 'perf_map.c', 'symbol_table.c', dependencies: [common_dep, elf_dep]),
  include_directories: profiling_include,
  dependencies: [common_dep, elf_dep],
)

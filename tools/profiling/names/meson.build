names_needs = [elf_dep, measure_dep, records_dep, unwind_dep]
names_dep = declare_dependency(
  link_with: static_library('names', 'code_image.c', 'debug_places.c', 'elf_file.c',
    'elf_functions.c', 'file_unwinder.c', 'files.c',
    'jit.c', 'kallsyms.c', 'kernel.c', 'kernel_identity.c',
    'key_table.c', 'live_machine.c', 'modules.c', 'perf_map.c', 'symbol_table.c',
    dependencies: names_needs, include_directories: profiling_include),
  include_directories: profiling_include,
  dependencies: names_needs,
)

# For request.h alone, profiling_include is enough.
unwind_sources = files('arm64.c', 'cfi.c', 'file.c', 'mips.c', 'mips16.c', 'page_in.c', 'paths.c',
  'power.c', 'rules.c', 'trace.c', 'unwind.c', 'walk_chain.c', 'walk_copy.c', 'x86.c')
unwind_needs = [elf_file_dep, dependency('libdw')]
unwind_dep = declare_dependency(
  link_with: static_library('unwind', unwind_sources, dependencies: unwind_needs),
  include_directories: profiling_include,
  dependencies: unwind_needs,
)

# What pmud-agent shares needs only libc.
plain_names_needs = [measure_dep, plain_file_dep, records_dep]
plain_names_dep = declare_dependency(
  link_with: static_library('plain-names', 'kallsyms.c', 'kernel_identity.c', 'key_table.c',
    'modules.c', 'slices.c', 'symbol_table.c', dependencies: plain_names_needs),
  dependencies: plain_names_needs,
)
if not have_profiler
  subdir_done()
endif

names_needs = [elf_file_dep, lzma_dep, plain_names_dep, unwind_dep]
names_dep = declare_dependency(
  link_with: static_library('names', 'code_image.c', 'code_watch.c', 'debug_places.c',
    'elf_debugdata.c', 'elf_frames.c', 'elf_functions.c', 'elf_gaps.c', 'elf_go.c',
    'elf_stubs.c', 'stub_code.c', 'file_unwinder.c', 'files.c',
    'jit.c', 'kernel.c', 'key_join.c',
    'live_machine.c', 'perf_map.c', 'sysroot.c',
    dependencies: names_needs, include_directories: profiling_include),
  include_directories: profiling_include,
  dependencies: names_needs,
)

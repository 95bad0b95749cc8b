# What pmud-agent shares needs only libc.
plain_file_dep = declare_dependency(
  link_with: static_library('plain-file', 'plain_file.c', dependencies: base_dep),
  include_directories: profiling_include,
  dependencies: base_dep,
)
if not have_profiler
  subdir_done()
endif

elf_file_needs = [elf_dep, plain_file_dep]
elf_file_dep = declare_dependency(
  link_with: static_library('elf-file', 'elf_bytes.c', 'elf_file.c', dependencies: elf_file_needs),
  dependencies: elf_file_needs,
)

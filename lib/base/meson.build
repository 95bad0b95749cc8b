# What our own programs share. It is not installed.
base_include = include_directories('.')
base_sources = files(
  'arena.c',
  'cli.c',
  'cli_options.c',
  'heap.c',
  'index.c',
  'leftover.c',
  'map.c',
  'output_file.c',
  'path.c',
  'phrase.c',
  'printable.c',
  'suggest.c',
  'text_file.c',
  'text_table.c',
  'text_value.c',
  'utf8.c',
)

if with_programs
  base_dep = declare_dependency(
    link_with: static_library('base', base_sources, override_options: c11),
    include_directories: base_include,
  )
endif

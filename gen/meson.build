subdir('load')
subdir('words')

program_include = include_directories('.')
program_sources = files('loading.c') + words_sources
program_args = '-DPMUDB_EVENTS_FROM_BINDIR="@0@"'.format(run_command('realpath', '-ms',
  '--relative-to', get_option('prefix') / get_option('bindir'),
  get_option('prefix') / data_dir / 'events', check: true).stdout().strip())
front_end_includes = [lib_include, lib_private_include, base_include, load_include, program_include,
  words_include]

columns = custom_target('columns', input: ['emit/columns.sed', '../lib/include/pmudb/table.h'],
  output: 'columns.h', command: [find_program('sed', native: true), '-n', '-f', '@INPUT@'],
  capture: true)
gen_sources = [columns] + files('main.c', 'emit/c_text.c', 'emit/dependencies.c', 'emit/emit_header.c',
  'emit/emit_papi_map.c', 'emit/emit_sets.c', 'emit/emit_tables.c', 'emit/identifiers.c',
  'emit/sets.c')
gen_include = include_directories('emit')

if with_programs
  front_end_dep = declare_dependency(
    link_with: static_library('front-end', load_sources, program_sources, c_args: program_args,
      include_directories: front_end_includes, dependencies: [lib_core_dep, base_dep],
      override_options: c11),
    include_directories: [lib_include, load_include, program_include, words_include],
    dependencies: base_dep,
  )
  pmudb_gen = executable('pmudb-gen', gen_sources, include_directories: gen_include,
    dependencies: front_end_dep, override_options: c11, install: standalone)
endif

# A cross build needs a generator that runs on the build machine.
if meson.is_cross_build()
  pmudb_gen = executable('pmudb-gen-native', gen_sources, load_sources, program_sources,
    lib_sources, base_sources, include_directories: [gen_include, front_end_includes],
    override_options: c11, c_args: program_args, native: true)
endif
meson.override_find_program('pmudb-gen', pmudb_gen)

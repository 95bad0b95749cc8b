event_dirs = [meson.current_source_dir()]
foreach dir : get_option('event_dirs')
  event_dirs += meson.global_source_root() / fs.expanduser(dir)
endforeach

# The programs fall back on Linux's own events, such as the CPU clock.
chosen_cpus = get_option('cpus')
if chosen_cpus.length() > 0 and with_tools and 'linux/generic' not in chosen_cpus
  chosen_cpus += 'linux/generic'
endif
tables_arguments = ['--depfile', '@DEPFILE@', '-o', '@OUTPUT@', event_dirs]
foreach cpu : chosen_cpus
  tables_arguments += ['--cpu', cpu]
endforeach

# The depfile names every file and directory that was read, so any edit regenerates the tables.
tables_source = custom_target('tables',
  output: 'pmudb_tables.c',
  depfile: 'pmudb_tables.d',
  command: [pmudb_gen, get_option('werror') ? '--werror' : '--lint', tables_arguments],
)

# The whole library. A program that has tables of its own takes none from the archive.
lib_objects = lib_core.extract_all_objects(recursive: false)
lib_static = static_library('pmudb', tables_source, objects: lib_objects, kwargs: lib_settings,
  install: standalone)
tables_dep = declare_dependency(link_with: lib_static, include_directories: lib_include,
  variables: {'eventsdir': meson.current_source_dir()})
meson.override_dependency('pmudb', tables_dep)

static_only = get_option('default_library') == 'static' or '-static' in get_option('c_link_args')
lib_shared = []
if standalone and hosted and not static_only
  # Clang leaves a sanitizer's symbols for the program to define.
  lib_shared = shared_library('pmudb', link_whole: lib_static, version: '1.0.0',
    link_args: ['-Wl,--version-script=' + lib_version_script, '-Wl,-Bsymbolic-functions'],
    link_depends: lib_version_script, override_options: ['b_lundef=false'], install: true)
endif
if standalone
  install_subdir('.', install_dir: data_dir / 'events', strip_directory: true,
    exclude_files: ['meson.build', 'oprofile-types'])
endif

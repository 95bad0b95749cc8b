prefix = get_option('prefix')

import('pkgconfig').generate(lib_static,
  description: 'What a CPU can count, what can be counted together, and what to program',
  uninstalled_variables: {'eventsdir': meson.project_source_root() / 'events'},
  variables: {
    'eventsdir': '${prefix}' / data_dir / 'events',
    'makefile': '${prefix}' / data_dir / 'pmudb.mk',
  },
)

if not hosted
  subdir_done()
endif

# These find the generator by a relative path, so that an installation can be moved.
places = {
  'version': meson.project_version(),
  'bindir': run_command('realpath', '-ms', '--relative-to', prefix / data_dir,
    prefix / get_option('bindir'), check: true).stdout().strip(),
}
cmake_dir = get_option('datadir') / 'cmake/pmudb'
foreach name, dir : {'pmudb.mk': data_dir, 'pmudb-config.cmake': cmake_dir,
  'pmudb-config-version.cmake': cmake_dir}
  configure_file(input: name + '.in', output: name, configuration: places, install_dir: dir)
endforeach

programs = ['pmudb-gen']
if with_tools
  programs += 'pmudb-ophelp'
  programs += json_dep.found() ? 'pmudb' : []
  programs += have_agent ? ['pmud-agent', 'pmucount'] : []
  programs += have_profiler ? 'pmud' : []
  programs += have_profiler and have_pmureport ? 'pmureport' : []

  custom_target(input: ophelp_exe, output: 'pmudb-ophelp', command: ['cp', '@INPUT@', '@OUTPUT@'],
    install: true, install_dir: get_option('bindir'), install_tag: 'runtime')
  if get_option('ophelp').allowed()
    meson.add_install_script('link-ophelp.sh', get_option('ophelp').enabled() ? 'always' : 'safely',
      prefix / get_option('bindir'), prefix / get_option('mandir') / 'man1', install_tag: 'runtime')
  endif
endif

completions_dir = get_option('datadir') / 'bash-completion/completions'
install_data('completion.bash', rename: 'pmudb-gen', install_dir: completions_dir)
foreach name : programs
  if name != 'pmudb-gen'
    install_symlink(name, pointing_to: 'pmudb-gen', install_dir: completions_dir)
  endif
endforeach

cmocka_dep = dependency('cmocka', required: get_option('tests'))
if not cmocka_dep.found()
  subdir_done()
endif

python = find_program('python3')

# Tests that need the reference data beside the checkout skip themselves without it.
test_env = environment({
  'PMUDB_BUILD': meson.project_build_root(),
  'PMUDB_SOURCE': meson.project_source_root(),
  'PMUDB_SHARED': meson.project_source_root() / '..' / 'shared',
  # CPUs that are installed on this machine must not change the results.
  'PMUDB_SYSTEM_EVENTS': '/nonexistent',
  'XDG_DATA_HOME': '/nonexistent',
  'PYTHONPATH': meson.current_source_dir(),
  'PYTHONDONTWRITEBYTECODE': '1',
})

if json_dep.found()
  subdir('convert')
endif
if have_profiler and have_pmureport
  subdir('report')
endif
if have_profiler
  subdir('store')
  subdir('profiler')
  subdir('measure')
  subdir('unwind')
  subdir('names')
  subdir('stream')
  subdir('agent')
  subdir('firmware')
endif
subdir('embed')
subdir('base')
subdir('unit')
if json_dep.found()
  subdir('cli')
  subdir('data')
  subdir('metrics')
  subdir('bench')
endif

subdir('fuzz')
subdir('guests')

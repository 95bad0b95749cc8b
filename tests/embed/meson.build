foreach name : ['generator', 'header']
  test('embed_' + name, python, args: files('test_@0@.py'.format(name)), env: test_env,
    depends: pmudb_gen, timeout: 300)
endforeach
if json_dep.found()
  test('embed_sets', python, args: files('test_sets.py'), env: test_env,
    depends: [pmudb_gen, pmudb_exe], timeout: 300)
  test('embed_completion', python, args: files('test_completion.py'), env: test_env,
    depends: [pmudb_gen, pmudb_exe, ophelp_exe, have_agent ? pmud_agent : []], timeout: 300)
endif

test('embed_qurt', executable('test_qurt', 'qurt/test_qurt.c', '../../docs/examples/qurt/measure.c',
  include_directories: ['qurt', '../../docs/examples/qurt'],
  dependencies: [tables_dep, cmocka_dep]))

foreach name, suite : {'targets': 'rigs', 'builds': 'slow', 'packages': 'slow'}
  test('embed_' + name, python, args: files('test_@0@.py'.format(name)), env: test_env,
    depends: [pmudb_gen, ophelp_exe], suite: suite, timeout: 1800)
endforeach

# Every build compiles the manual's example of a set.
executable('set_example', '../../docs/examples/set/main.c', custom_target(output: 'hot.h',
  command: [pmudb_gen, '-c', 'ppc64/power6', '--set', 'hot=PM_BRU_FIN', '-o', '@OUTPUT@',
    meson.project_source_root() / 'events']))

foreach name : ['assign', 'check', 'interface', 'lookup', 'plan', 'poll']
  test(name, executable('test_' + name, 'test_' + name + '.c',
    dependencies: [tables_dep, cmocka_dep]), suite: 'lib', timeout: 120)
endforeach
test('index', executable('test_index', 'test_index.c', dependencies: [front_end_dep, cmocka_dep]),
  args: [meson.project_source_root() / 'events', meson.current_source_dir() / 'x86/twins'],
  suite: 'lib', timeout: 120)

benchmark('planning', python, env: test_env, depends: pmudb_exe, timeout: 600, verbose: true,
  args: [files('../bench/planning.py'),
    executable('bench_planning', '../bench/planning.c', dependencies: database_dep)])

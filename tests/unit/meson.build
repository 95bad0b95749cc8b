foreach name : ['assign', 'check', 'interface', 'lookup', 'plan', 'poll']
  test(name, executable('test_' + name, 'test_' + name + '.c',
    dependencies: [tables_dep, cmocka_dep]), suite: 'lib', timeout: 120)
endforeach

benchmark('planning', python, env: test_env, depends: pmudb_exe, timeout: 600, verbose: true,
  args: [files('../bench/planning.py'),
    executable('bench_planning', '../bench/planning.c', dependencies: database_dep)])

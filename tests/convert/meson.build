foreach name : ['import_perf', 'import_table', 'export', 'output', 'metrics', 'install']
  test('convert_' + name, python, args: files('test_@0@.py'.format(name)), env: test_env,
    depends: [pmudb_exe, pmudb_gen], timeout: 300)
endforeach

if have_profiler and have_pmureport
  test('convert_hybrid', python, args: files('test_hybrid.py'), env: test_env,
    depends: [pmudb_exe, pmud, pmureport], timeout: 300)
endif

test('convert_linux', python, args: files('test_linux.py'), env: test_env,
  depends: [pmudb_exe, pmudb_gen], suite: 'slow', timeout: 900)

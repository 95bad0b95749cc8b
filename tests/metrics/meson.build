compile_again = executable('compile_again', 'compile_again.c', '../fuzz/exercise_metrics.c',
  include_directories: '../fuzz', c_args: '-UNDEBUG', dependencies: front_end_dep)

test('metrics_file', python, args: files('test_file.py'), env: test_env, depends: pmudb_exe,
  timeout: 300)
test('metrics_values', python, args: [files('test_values.py'), 'Native'], env: test_env,
  depends: [pmudb_gen, compile_again], timeout: 300)
test('metrics_targets', python, args: [files('test_values.py'), 'Targets'], env: test_env,
  depends: pmudb_gen, suite: 'rigs', timeout: 900)

benchmark('metrics', python, args: files('../bench/metrics.py'), env: test_env, verbose: true,
  depends: executable('time_evaluation', 'time_evaluation.c', dependencies: tables_dep),
  timeout: 300)

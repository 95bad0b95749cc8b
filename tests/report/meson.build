foreach name : ['tables', 'input', 'debug_files', 'formats', 'page', 'page_use', 'shares',
    'calls', 'assembly']
  test('report_' + name, python, args: files('test_@0@.py'.format(name)), env: test_env,
    depends: pmureport, timeout: 300)
endforeach

test('report_beside_perf', python, args: files('test_beside_perf.py'), env: test_env,
  depends: [pmud, pmureport], suite: 'slow', timeout: 300)

test('report_safety', python, args: files('test_safety.py'), env: test_env,
  depends: [pmud, pmureport], timeout: 300)

benchmark('reports', python, args: files('bench_reports.py'), env: test_env,
  depends: pmureport, timeout: 900, verbose: true)

benchmark('page', python, args: files('bench_page.py'), env: test_env,
  depends: pmureport, timeout: 900, verbose: true)

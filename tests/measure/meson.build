if have_pmureport
  test('measure_pmucount', python, args: files('test_pmucount.py'), env: test_env,
    depends: [pmud, pmucount, pmureport, workloads, fakes], timeout: 600)
endif

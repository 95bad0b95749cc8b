test('facts', python, args: files('test_facts.py'), env: test_env, suite: 'data',
  depends: [programs, lib_static, lib_shared], timeout: 600)

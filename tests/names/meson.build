list_functions = executable('list_functions', 'list_functions.c', dependencies: names_dep)
test('names_files', python, args: files('test_files.py'), env: test_env, depends: list_functions,
  suite: 'slow', timeout: 900)

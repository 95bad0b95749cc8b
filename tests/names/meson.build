list_functions = executable('list_functions', 'list_functions.c', dependencies: names_dep)
test('names_files', python, args: files('test_files.py'), env: test_env, depends: list_functions,
  suite: 'slow', timeout: 900)

if have_pmureport
  generator = executable('generator', 'generator.c', override_options: ['b_sanitize=none'])
  test('names_recordings', python, args: files('test_recordings.py'), env: test_env,
    depends: [pmud, pmureport, generator], suite: 'slow', timeout: 900)
endif

foreach name : ['containers', 'printable']
  test('base_' + name, executable('test_' + name, 'test_@0@.c'.format(name),
    dependencies: [base_dep, cmocka_dep]), suite: 'base')
endforeach

test('base_output_file', python, args: files('test_output_file.py'), env: test_env, suite: 'base',
  depends: executable('write_outputs', 'write_outputs.c', dependencies: base_dep))
test('base_skipping', python, args: files('test_skipping.py'), env: test_env, suite: 'base')

foreach name, suite : {
  'guards': [], 'metrics': [], 'mips': [], 'facts': [], 'metric_facts': [],
  'linux': ['slow'], 'mutations': ['slow'],
}
  test('data_' + name, python, args: files('test_@0@.py'.format(name)), env: test_env,
    suite: ['data'] + suite, depends: programs, timeout: 600)
endforeach

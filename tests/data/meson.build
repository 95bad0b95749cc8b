foreach name, suite : {'guards': [], 'facts': [], 'mutations': ['slow']}
  test(name, python, args: files('test_@0@.py'.format(name)), env: test_env,
    suite: ['data'] + suite, depends: programs, timeout: 600)
endforeach

foreach name : ['containers', 'printable']
  test('base_' + name, executable('test_' + name, 'test_@0@.c'.format(name),
    dependencies: [base_dep, cmocka_dep]), suite: 'base')
endforeach

store_test_dep = declare_dependency(
  link_with: static_library('store_test_support', 'scratch.c', 'store_text.c',
    dependencies: [store_dep, cmocka_dep]),
  include_directories: '.',
  dependencies: [store_dep, cmocka_dep],
)

test('store', executable('test_store', 'test_store.c',
  dependencies: [store_test_dep, measure_dep]),
  env: test_env, timeout: 120)

tiny_elf = static_library('tiny-elf', 'tiny_elf.c', dependencies: unwind_dep)
test('unwind_walk', executable('test_walk', 'test_walk.c', link_with: tiny_elf,
  dependencies: [unwind_dep, cmocka_dep]))

# Every build compiles the fuzzer; only that of tests/fuzz/run.sh can link it.
build_target('fuzz-unwind', 'fuzz_unwind.c',
  target_type: get_option('c_args').contains('-fsanitize=fuzzer-no-link') ? 'executable'
    : 'static_library',
  c_args: '-UNDEBUG', link_args: '-fsanitize=fuzzer', link_with: tiny_elf, dependencies: unwind_dep)

# The tests compile these in many ways. Compiling them here keeps them under the warnings and lint.
if host_machine.cpu_family() in ['x86_64', 'aarch64']
  static_library('known-calls', 'calls.c', 'snapshot.c', 'system_calls.c',
    include_directories: profiling_include)
endif

test('unwind_snapshots', python, args: files('test_snapshots.py'), env: test_env,
  depends: executable('replay', 'replay.c', dependencies: unwind_dep), suite: 'slow', timeout: 3600)

if have_pmureport
  unwind_env = test_env
  unwind_env.append('PYTHONPATH', meson.current_source_dir() / '..' / 'guests',
    meson.current_source_dir() / '..' / 'bench')
  foreach name, suite : {'native': 'slow', 'real_programs': 'slow', 'guests': 'rigs'}
    test('unwind_' + name, python, args: files('test_@0@.py'.format(name)),
      env: unwind_env, suite: suite, is_parallel: false, timeout: 3600)
  endforeach
  benchmark('stacks', python, args: files('bench_stacks.py'), env: unwind_env, timeout: 3600,
    verbose: true)
endif

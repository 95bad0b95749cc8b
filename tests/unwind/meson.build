replay = executable('replay', 'replay.c', dependencies: unwind_dep)

test('unwind-snapshots', python, args: files('test_snapshots.py'), env: test_env, depends: replay,
  suite: 'slow', timeout: 1800)

tiny_elf = static_library('tiny-elf', 'tiny_elf.c', dependencies: unwind_dep)
test('unwind-walk', executable('test_walk', 'test_walk.c', link_with: tiny_elf,
  dependencies: [unwind_dep, cmocka_dep]))

# The tests compile these in many ways. Compiling them here keeps them under the warnings and lint.
static_library('known-calls', 'calls.c', 'snapshot.c', include_directories: profiling_include)

# Every build compiles the fuzzer; only that of tests/fuzz/run.sh can link it.
build_target('fuzz-unwind', 'fuzz_unwind.c',
  target_type: get_option('c_args').contains('-fsanitize=fuzzer-no-link') ? 'executable'
    : 'static_library',
  c_args: '-UNDEBUG', link_args: '-fsanitize=fuzzer', link_with: tiny_elf, dependencies: unwind_dep)

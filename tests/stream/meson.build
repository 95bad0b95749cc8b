# Every build compiles the fuzzer; only that of tests/fuzz/run.sh can link it.
build_target('fuzz-stream', 'fuzz_stream.c',
  target_type: get_option('c_args').contains('-fsanitize=fuzzer-no-link') ? 'executable'
    : 'static_library',
  c_args: '-UNDEBUG', link_args: ['-fsanitize=fuzzer', '-Wl,--wrap=store_writer_error'],
  dependencies: pmud_dep, include_directories: '../../tools/pmud')

if have_pmureport
  foreach name, suite : {'formats': [], 'files': [], 'additions': [], 'perf': ['slow']}
    test('stream_' + name, python, args: files('test_@0@.py'.format(name)), env: test_env,
      depends: [pmud, pmureport, workloads], suite: suite, timeout: 600)
  endforeach
  bench_env = test_env
  bench_env.append('PYTHONPATH', meson.current_source_dir() / '..' / 'bench')
  benchmark('streams', python, args: files('bench_streams.py'), env: bench_env,
    depends: [pmud, pmureport, workloads], timeout: 900, verbose: true)
endif

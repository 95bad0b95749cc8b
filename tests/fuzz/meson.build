# Every build compiles the fuzzers; only that of run.sh can link them.
exercise = static_library('exercise', 'exercise_cpu.c', 'exercise_metrics.c', 'exercise_set.c',
  c_args: '-UNDEBUG', dependencies: front_end_dep)
can_link = get_option('c_args').contains('-fsanitize=fuzzer-no-link')

foreach name : ['files', 'formulas', 'specs']
  build_target('fuzz-' + name, 'fuzz_@0@.c'.format(name),
    target_type: can_link ? 'executable' : 'static_library', c_args: '-UNDEBUG',
    link_args: '-fsanitize=fuzzer', link_with: exercise, dependencies: database_dep)
endforeach

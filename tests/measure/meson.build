modelled = []
foreach name, parts : {'pmud': [pmud, pmud_dep], 'pmucount': [pmucount, pmucount_dep]}
  modelled += executable(name, 'fake_machine.c', 'fake_pmu.c', dependencies: parts[1],
    objects: parts[0].extract_objects('main.c'),
    link_args: '-Wl,--wrap=syscall,--wrap=read,--wrap=close,--wrap=fopen64,--wrap=opendir')
endforeach

main_thread_gone = executable('main_thread_gone', 'main_thread_gone.c',
  dependencies: dependency('threads'), override_options: ['b_sanitize=none'])

if have_pmureport
  foreach name : ['pmucount', 'targets', 'events', 'metrics']
    test('measure_' + name, python, args: files('test_@0@.py'.format(name)), env: test_env,
      depends: [pmud, pmucount, pmudb_exe, pmureport, workloads, modelled, main_thread_gone],
      timeout: 600)
  endforeach
  benchmark('pmucount', python, args: files('../bench/pmucount.py'), env: test_env,
    depends: pmucount, timeout: 300, verbose: true)
endif

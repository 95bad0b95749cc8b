# name: [position-independent, compiler arguments, linker arguments]
renamed = ['-DSPIN=other_spin']
layouts = {
  'workload': [true, [], ['-Wl,--build-id']],
  'fixed': [false, [], ['-no-pie', '-Wl,--build-id']],
  'other': [false, renamed, ['-no-pie', '-Wl,--build-id']],
  'bare': [false, [], ['-no-pie', '-Wl,--build-id=none']],
  'other_bare': [false, renamed, ['-no-pie', '-Wl,--build-id=none']],
  'static': [false, [], ['-static']],
}
if cc.has_link_argument('-fuse-ld=lld')
  layouts += {'lld': [true, [], ['-fuse-ld=lld', '-Wl,--build-id']]}
endif

workloads = []
foreach name, layout : layouts
  workloads += executable(name, 'workload.c', pie: layout[0], link_args: layout[2],
    c_args: ['-fno-omit-frame-pointer', '-fno-optimize-sibling-calls', layout[1]],
    dependencies: dependency('threads'),
    override_options: ['b_sanitize=none', 'b_coverage=false', 'optimization=1', 'debug=true'])
endforeach

fakes = []
foreach name, parts : {'pmud': [pmud, pmud_dep], 'pmucount': [pmucount, pmucount_dep]}
  fakes += executable('fake_' + name, '../measure/fake_pmu.c', objects: parts[0].extract_objects('main.c'),
    dependencies: parts[1], link_args: '-Wl,--wrap=syscall,--wrap=read,--wrap=close')
endforeach

fakes += executable('pmud_in_1970', 'early_clock.c', objects: pmud.extract_objects('main.c'),
  dependencies: pmud_dep, link_args: '-Wl,--wrap=clock_gettime')
fakes += executable('pmud_with_gauge', 'heap_gauge.c', objects: pmud.extract_objects('main.c'),
  dependencies: pmud_dep, link_args: '-Wl,--wrap=tasks_sweep')

foreach name : ['decoder', 'symbols', 'replay']
  test('profiler_' + name, executable('test_' + name, 'test_@0@.c'.format(name),
    dependencies: [pmud_dep, store_test_dep]),
    env: test_env, depends: workloads, timeout: 120)
endforeach

if have_pmureport
  foreach name, suite : {'sampling': [], 'images': [], 'daemon': [], 'endurance': ['slow']}
    test('profiler_' + name, python, args: files('test_@0@.py'.format(name)), env: test_env,
      depends: [pmud, pmucount, pmureport, workloads, fakes], suite: suite, timeout: 600)
  endforeach
  benchmark('profiler', python, args: files('../bench/profiler.py'), env: test_env,
    depends: [pmud, pmud_agent, pmureport, workloads], timeout: 900, verbose: true)
endif

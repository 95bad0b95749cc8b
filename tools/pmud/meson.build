pmud_needs = [measure_dep, store_dep, names_dep, dependency('threads')]
pmud_dep = declare_dependency(
  link_with: static_library('pmud', 'call_tree.c', 'collector.c', 'counts.c', 'files.c', 'image.c',
    'jit.c', 'kernel.c', 'mappings.c', 'process.c', 'profile.c', 'recording.c',
    'rings.c', 'sampler.c', 'stacks.c', 'tasks.c', dependencies: pmud_needs),
  include_directories: include_directories('..'),
  dependencies: pmud_needs,
)
pmud = executable('pmud', 'main.c', dependencies: pmud_dep, install: true)

configure_file(input: 'pmud.service.in', output: 'pmud.service',
  configuration: {'bindir': get_option('prefix') / get_option('bindir')},
  install_dir: 'lib/systemd/system')

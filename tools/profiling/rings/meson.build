rings_needs = [measure_dep, records_dep, dependency('threads')]
rings_dep = declare_dependency(
  link_with: static_library('rings', 'collector.c', 'describe.c', 'rings.c', 'sampler.c',
    'sizes.c',
    dependencies: rings_needs, include_directories: profiling_include),
  include_directories: profiling_include,
  dependencies: rings_needs,
)

pmucount_needs = [measure_dep, cc.find_library('m', required: false)]
pmucount_dep = declare_dependency(
  link_with: static_library('pmucount', 'counting.c', 'formats.c', 'output.c',
    'results.c', 'tally.c', dependencies: pmucount_needs),
  dependencies: pmucount_needs,
)
# Bound lazily, each forked command would look up its last few calls again.
pmucount = executable('pmucount', 'main.c', dependencies: pmucount_dep, link_args: '-Wl,-z,now',
  install: true)

pmucount_dep = declare_dependency(
  link_with: static_library('pmucount', 'totals.c', dependencies: [measure_dep, json_out_dep]),
  dependencies: [measure_dep, json_out_dep],
)
pmucount = executable('pmucount', 'main.c', dependencies: pmucount_dep, install: true)

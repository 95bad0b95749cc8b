subdir('convert')

pmudb_sources = convert_sources + files(
  'chain.c',
  'check.c',
  'cpus.c',
  'decode.c',
  'describe.c',
  'handover.c',
  'lint.c',
  'list.c',
  'main.c',
  'matrix.c',
  'pattern.c',
  'plan.c',
  'show.c',
  'verdict.c',
)

pmudb_exe = executable('pmudb', pmudb_sources, dependencies: [database_dep, json_out_dep],
  install: true)

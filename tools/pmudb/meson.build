subdir('convert')

pmudb_sources = convert_sources + files(
  'chain.c',
  'check.c',
  'cpus.c',
  'decode.c',
  'describe.c',
  'eval/command.c',
  'eval/count_file.c',
  'eval/counts.c',
  'eval/perf_names.c',
  'eval/read_llama.c',
  'eval/read_perf_stat.c',
  'eval/read_pmucount.c',
  'eval/read_simulator.c',
  'eval/results.c',
  'lint.c',
  'list.c',
  'main.c',
  'matrix.c',
  'metrics.c',
  'other_tools.c',
  'pattern.c',
  'plan.c',
  'show.c',
  'verdict.c',
)

pmudb_exe = executable('pmudb', pmudb_sources, dependencies: [database_dep, json_out_dep],
  install: true)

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

# 'list --available' asks the kernel as the profiler does, but needs none of its libraries.
if host_machine.system() == 'linux'
  foreach name : ['availability.c', 'machine.c', 'selected_event.c', 'system.c']
    pmudb_sources += files('../profiling/measure' / name)
  endforeach
endif

pmudb_exe = executable('pmudb', pmudb_sources,
  include_directories: [lib_private_include, '../profiling'],
  dependencies: [database_dep, json_out_dep], install: true)

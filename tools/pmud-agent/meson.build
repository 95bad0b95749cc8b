# It prints no description, so it has tables of its own without them.
agent_sources = [custom_target('agent-tables', output: 'tables.c', depfile: 'tables.d',
  command: [pmudb_gen, '--no-descriptions', tables_arguments])]
agent_sources += files('build_id.c', 'kernel_names.c', 'main.c', 'preamble.c', 'programs.c',
  'relay.c', 'streaming.c', 'uplink.c')

# Whoever chooses the CPUs wants it small, and reading event files would double its size.
pmud_agent = executable('pmud-agent', agent_sources,
  chosen_cpus.length() > 0 ? files('../common/database.c', '../../lib/pmu.c') : [],
  c_args: chosen_cpus.length() > 0 ? ['-DBUILT_IN_CPUS_ONLY', '-DPMUDB_OWN_KINDS'] : [],
  dependencies: [rings_dep, plain_names_dep],
  install: true,
)

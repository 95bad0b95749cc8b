pmud_needs = [rings_dep, streams_dep, totals_dep]
pmud_dep = declare_dependency(
  link_with: static_library('pmud', 'from.c', 'from_events.c', 'from_metrics.c', 'from_records.c',
    'live.c', 'metrics.c', 'recording.c', dependencies: pmud_needs),
  dependencies: pmud_needs,
)
pmud = executable('pmud', 'main.c', dependencies: pmud_dep, install: true)

configure_file(input: 'pmud.service.in', output: 'pmud.service',
  configuration: {'bindir': get_option('prefix') / get_option('bindir')},
  install_dir: 'lib/systemd/system')

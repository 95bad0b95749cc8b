streams_needs = [tasks_dep, zstd_dep]
streams_dep = declare_dependency(
  link_with: static_library('streams', 'call_sites.c', 'candidate.c', 'firmware.c', 'header.c',
    'input.c', 'kallsyms_copy.c', 'kernel_names.c', 'opening.c', 'order.c', 'perf_file.c',
    'range_tree.c', 'recorded_files.c', 'recorded_kernel.c', 'recorded_machine.c', 'stream.c',
    dependencies: streams_needs),
  dependencies: streams_needs,
)

dw_dep = dependency('libdw', required: profiler)
zlib_dep = dependency('zlib', required: profiler)
protobuf_dep = dependency('libprotobuf-c', required: profiler)
protoc = find_program('protoc-c', native: true, required: profiler)
iberty_dep = cc.find_library('iberty', has_headers: 'libiberty/demangle.h', required: profiler)
have_pmureport = (dw_dep.found() and zlib_dep.found() and protobuf_dep.found() and protoc.found()
  and iberty_dep.found())
if not have_pmureport
  subdir_done()
endif

pprof_messages = custom_target(
  input: 'pprof.proto',
  output: ['pprof.pb-c.c', 'pprof.pb-c.h'],
  command: [protoc, '--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@'],
)

page = custom_target(
  input: ['page/page.html', 'page/page.css', 'page/profile.js', 'page/tree.js', 'page/view.js',
    'page/search.js', 'page/text.js', 'page/graph.js', 'page/pointing.js', 'page/tables.js',
    'page/page.js'],
  output: 'page.inc',
  command: [find_program('page/embed.sh'), '@INPUT@'],
  capture: true,
)

pmureport = executable('pmureport',
  'annotate.c', 'assembly.c', 'copy.c', 'debug_files.c', 'debug_info.c', 'disassembler.c',
  'flame.c', 'flame_folded.c', 'flame_html.c', 'flame_pairs.c', 'flame_tree.c', 'heading.c',
  'json_report.c', 'live.c', 'main.c', 'metrics.c', 'names.c', 'options.c', 'places.c', 'pool.c',
  'pprof.c', 'profile.c', 'progress.c', 'read_store.c', 'renamed.c', 'source_file.c',
  'source_lines.c', 'table.c', 'table_order.c', 'text_report.c', 'time_bound.c',
  pprof_messages, page,
  dependencies: [store_dep, names_dep, json_out_dep, dw_dep, zlib_dep, protobuf_dep, iberty_dep],
  install: true,
)

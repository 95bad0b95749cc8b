firmware_sets = {}
foreach header, arguments : {
  'sets.h': ['mips/74K', '--set', 'hot=CYCLES:10000,DCACHE_MISSES,CYCLES,ipc',
    '--set', 'bare=CYCLES:0:0:0:1'],
  'hot.h': ['mips/74K', '--set', 'hot=DCACHE_MISSES,ipc'],
  'set.h': ['mips/74K', '--set', 'rig=ipc'],
  'dsp.h': ['hexagon/v66', '--set', 'dsp=cycles_per_packet,ipc'],
}
  firmware_sets += {header: custom_target(output: header,
    command: [pmudb_gen, '-c', arguments, '-o', '@OUTPUT@', meson.project_source_root() / 'events'])}
endforeach

test('firmware_record', executable('test_record', 'test_record.c', 'reader.c', firmware_sets['sets.h'],
  dependencies: [tables_dep, cmocka_dep, dependency('threads')]), suite: 'lib', timeout: 120)

# The rigs compile these for their targets; here the linter gets their flags and headers.
static_library('firmware_sources', '../../docs/examples/mips/main.c', firmware_sets['hot.h'],
  '../../docs/examples/qurt/profile.c', firmware_sets['dsp.h'],
  'rig/cost.c', 'rig/split.c', firmware_sets['set.h'],
  c_args: ['-DRATES={{0}}', '-DSTEPS=1', '-DTICKS=1', '-DCLOCKS=0'],
  include_directories: [lib_include, '../embed/qurt'])

if have_pmureport
  test('firmware_rigs', python, args: files('test_rigs.py'), env: test_env, suite: 'rigs',
    timeout: 900)
endif

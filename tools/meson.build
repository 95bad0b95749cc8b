json_dep = dependency('json-c', required: get_option('tools'))

subdir('common')
subdir('ophelp')
if json_dep.found()
  subdir('pmudb')
endif

profiler = get_option('profiler').require(host_machine.system() == 'linux' and json_dep.found(),
  error_message: 'the profiler needs Linux and json-c')
sqlite_dep = dependency('sqlite3', version: '>= 3.35', required: profiler)
elf_dep = dependency('libelf', required: profiler)
lzma_dep = dependency('liblzma', required: profiler)
zstd_dep = dependency('libzstd', required: profiler)
have_profiler = (sqlite_dep.found() and zstd_dep.found() and elf_dep.found() and lzma_dep.found()
  and cc.has_header('xxhash.h', required: profiler))
have_agent = get_option('agent').require(host_machine.system() == 'linux',
  error_message: 'pmud-agent and pmucount need Linux').allowed()

if have_profiler or have_agent
  subdir('profiling')
endif
if have_agent
  subdir('pmud-agent')
  subdir('pmucount')
endif
if have_profiler
  subdir('pmud')
  subdir('pmureport')
endif

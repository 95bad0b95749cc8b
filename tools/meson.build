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
have_profiler = (sqlite_dep.found() and elf_dep.found()
  and cc.has_header('uthash.h', required: profiler)
  and cc.has_header('xxhash.h', required: profiler))
if have_profiler
  subdir('profiling')
  subdir('pmud')
  subdir('pmucount')
  subdir('pmureport')
endif

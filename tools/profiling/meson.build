# Headers are named with their stage: "store/writer.h".
profiling_include = include_directories('.')

# Taking samples needs only libc.
subdir('measure')
subdir('records')
subdir('rings')
subdir('elf')

if have_profiler
  subdir('store')
  subdir('unwind')
endif
subdir('names')
if have_profiler
  subdir('tasks')
  subdir('totals')
  subdir('streams')
endif

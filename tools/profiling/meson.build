# Headers are named with their stage: "store/writer.h".
profiling_include = include_directories('.')

# Taking samples needs only libc.
subdir('measure')
subdir('records')
subdir('rings')

subdir('store')
subdir('unwind')
subdir('names')
subdir('tasks')
subdir('totals')

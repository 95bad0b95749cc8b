# Headers are named with their stage: "store/writer.h".
profiling_include = include_directories('.')

subdir('store')
subdir('names')
subdir('unwind')
subdir('measure')

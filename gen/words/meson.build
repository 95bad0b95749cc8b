# Words for specs and refusals, which the generator and the tools share.
words_include = include_directories('.')
words_sources = files('counter_text.c', 'metric_list.c', 'refusal.c', 'specs.c')

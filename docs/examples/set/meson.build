project('firmware', 'c')
events = dependency('pmudb').get_variable('eventsdir')
gen = [find_program('pmudb-gen', native: true), '--depfile', '@DEPFILE@', '-o', '@OUTPUT@', events]
hot = custom_target(output: 'hot.h', depfile: 'hot.d', command: [gen, '-c', 'power6', '--set', 'hot=PM_BRU_FIN', '-M', 'ipc'])
executable('firmware', 'main.c', hot)

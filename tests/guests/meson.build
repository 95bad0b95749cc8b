# The rigs compile this for their guests. Compiling it here keeps it under the warnings and lint.
if host_machine.system() == 'linux'
  static_library('guest-probe', 'probe.c')
endif

if have_profiler and have_pmureport
  foreach guest : ['amd64', 'arm64', 'power6', 'big-endian']
    test('guest_' + guest.underscorify(), find_program('run.sh'), args: guest, env: test_env,
      suite: 'rigs', is_parallel: false, timeout: 1800)
  endforeach
endif

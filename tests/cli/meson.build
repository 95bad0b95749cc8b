programs = [pmudb_exe, ophelp_exe]
if have_profiler and have_pmureport
  programs += [pmud, pmucount, pmureport]
endif

foreach name : ['commands', 'eval', 'files', 'manual', 'oprofile', 'plans']
  test(name, python, args: files('test_' + name + '.py'), env: test_env, suite: 'cli',
    depends: [programs, lib_static, lib_shared], timeout: 600)
endforeach

agent_env = test_env
agent_env.append('PYTHONPATH', meson.current_source_dir() / '..' / 'guests',
  meson.current_source_dir() / '..' / 'unwind', meson.current_source_dir() / '..' / 'bench')

test('agent_output', python, args: files('test_output.py'), env: agent_env,
  depends: [pmud_agent, workloads], timeout: 600)
if have_pmureport
  test('agent_profiles', python, args: files('test_profiles.py'), env: agent_env,
    depends: [pmud_agent, pmud, pmureport, workloads], timeout: 600)
  test('agent_mips', python, args: files('test_mips.py'), env: agent_env,
    depends: [pmud, pmureport], suite: 'rigs', is_parallel: false, timeout: 1800)
  test('agent_late_cpus', python, args: files('test_late_cpus.py'), env: agent_env,
    depends: [pmud, pmureport], suite: 'rigs', is_parallel: false, timeout: 1800)
endif
benchmark('agent', python, args: files('bench_agent.py'), env: agent_env,
  depends: [pmud_agent, workloads], timeout: 1800, verbose: true)

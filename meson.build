project('pmudb', 'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

fs = import('fs')
cc = meson.get_compiler('c')
project_args = ['-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64',
  '-DPMUDB_VERSION="@0@"'.format(meson.project_version())]
add_project_arguments(project_args, language: 'c')
add_project_arguments(project_args, language: 'c', native: true)

# A build for chosen CPUs is for a small board, so its programs keep only the code that they reach.
# But GNU ld would drop the stubs through which MIPS16 code passes floating-point values.
if get_option('cpus').length() > 0 and not (cc.get_define('__mips16') != ''
  and cc.get_define('__mips_hard_float') != '')
  add_project_arguments(cc.get_supported_arguments('-ffunction-sections', '-fdata-sections'),
    language: 'c')
  add_project_link_arguments(cc.get_supported_link_arguments('-Wl,--gc-sections'), language: 'c')
endif

# A subproject would otherwise get its parent's standard.
c11 = ['c_std=c11']

# A subproject gives the library and the generator, installs nothing, and builds more on request.
standalone = not meson.is_subproject()
hosted = not meson.is_cross_build() or (host_machine.system() == 'linux'
  and cc.has_function('getopt_long', prefix: '#include <getopt.h>'))
tools_option = get_option('tools').require(hosted,
  error_message: 'the programs need Linux and a C library on the target')
with_tools = (tools_option.enabled() or get_option('profiler').enabled()
  or get_option('agent').enabled() or (standalone and tools_option.allowed()))
tests_option = get_option('tests').require(with_tools and standalone and not meson.is_cross_build()
  and get_option('agent').allowed() and get_option('cpus').length() == 0,
  error_message: 'the tests need the tools, the agent and every CPU, in a native build of pmudb')

with_programs = not meson.is_cross_build() or with_tools or (standalone and hosted)

data_dir = get_option('datadir') / 'pmudb'

subdir('lib')
subdir('lib/base')
subdir('gen')
subdir('events')
if with_tools
  subdir('tools')
endif
if standalone
  subdir('tools/packaging')
  subdir('docs')
endif
if tests_option.allowed()
  add_test_setup('quick', exclude_suites: ['rigs', 'slow'], is_default: true)
  subdir('tests')
endif

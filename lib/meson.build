lib_include = include_directories('include')
# Our own programs hash names and find their way in rows with the library's own code.
lib_private_include = include_directories('.')

lib_sources = files(
  'assign.c',
  'check.c',
  'competitors.c',
  'decode.c',
  'detect.c',
  'encode.c',
  'find.c',
  'mask.c',
  'metric.c',
  'name.c',
  'place.c',
  'plan.c',
  'plan_bound.c',
  'plan_fill.c',
  'plan_search.c',
  'plan_sets.c',
  'pmu.c',
  'pmu_hexagon.c',
  'pmu_mips.c',
  'pmu_mips_later.c',
  'pmu_nvidia.c',
  'pmu_plain.c',
  'pmu_power6.c',
  'pmu_power_groups.c',
  'pmu_s390.c',
  'pmu_x86.c',
  'poll.c',
  'raw.c',
  'record.c',
  'record_drain.c',
  'record_run.c',
  'rows.c',
  'spec.c',
  'texts.c',
)

# A target that is built without floating point still gets the rest.
if cc.compiles('double ratio(double a, double b) { return a / b; }', name: 'floating point')
  lib_sources += files('metric/evaluate.c')
endif

lib_version_script = meson.current_source_dir() / 'libpmudb.map'

# Firmware is seldom position-independent, and may have no C headers but the compiler's.
lib_settings = {
  'include_directories': lib_include,
  'c_args': (cc.get_supported_arguments('-fno-semantic-interposition')
    + (hosted or cc.has_header('string.h') ? [] : ['-ffreestanding'])),
  'pic': hosted and (standalone or get_option('b_staticpic')),
  'override_options': c11,
}

# The library without tables.
lib_core = static_library('pmudb-core', lib_sources, kwargs: lib_settings)
lib_core_dep = declare_dependency(link_with: lib_core, include_directories: lib_include)

if standalone
  install_subdir('include', strip_directory: true, install_dir: get_option('includedir'))
  # CMake and Make builds compile the library with their own, perhaps cross, compiler. They get
  # the headers again, because -I/usr/include would show that compiler this machine's C library.
  install_subdir('.', install_dir: data_dir / 'lib', strip_directory: true,
    exclude_files: ['meson.build', 'libpmudb.map'], exclude_directories: ['base'])
endif

# For request.h alone, profiling_include is enough.
unwind_needs = [base_dep, elf_dep, dependency('libdw')]

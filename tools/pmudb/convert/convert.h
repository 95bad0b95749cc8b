/* The four conversions. Each adds files to the destination, and its account to @report. */
#ifndef CONVERT_CONVERT_H
#define CONVERT_CONVERT_H

#include <stdio.h>

#include "../command.h"

#define PERF_ARCH_NAMES "x86, arm64, powerpc, riscv, s390, mips or raw"

struct import_settings {
	const char *source;
	const char *from;
	const char *output;
	const char *arch;
	const char *unit;
	const char *columns;
	uint64_t counters; /* 0 where --counters is not given. */
	const char *cpu;
	bool hex;
	bool install;
	bool user;
	bool host;
	bool werror;
};

/* Whether installing the CPU @id would be in vain, since a built-in one hides it. */
bool import_is_hidden(const struct import_settings *given, const char *id);

void import_perf(const struct import_settings *settings, FILE *report);
void import_table(const struct import_settings *settings, FILE *report);

/* These return whether the format could express any of the @count @cpus. */
bool export_oprofile(const struct pmudb_cpu *const *cpus, size_t count, const char *root,
		     FILE *report);
bool export_perf(const struct pmudb_cpu *const *cpus, size_t count, const char *root, FILE *report);

#endif

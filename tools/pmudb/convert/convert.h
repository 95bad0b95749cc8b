/* The four conversions. Each adds files to the destination, and its account to @report. */
#ifndef CONVERT_CONVERT_H
#define CONVERT_CONVERT_H

#include <stdio.h>

#include "../command.h"

struct import_options {
	const char *source;
	const char *from;
	const char *output;
	const char *arch;
	const char *unit;
	const char *columns;
	uint64_t counters; /* 0 where --counters is not given. */
	bool hex;
};

void import_perf(const struct import_options *options, FILE *report);
void import_table(const struct import_options *options, FILE *report);

/* These return how many of the @count CPUs in a row at @cpus the format could express. */
size_t export_oprofile(const struct pmudb_cpu *cpus, size_t count, const char *root, FILE *report);
size_t export_perf(const struct pmudb_cpu *cpus, size_t count, const char *root, FILE *report);

#endif

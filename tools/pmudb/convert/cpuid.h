/* Between the CPU ids in perf's mapfile.csv and our detect rules. */
#ifndef CONVERT_CPUID_H
#define CONVERT_CPUID_H

#include <pmudb.h>
#include <stdio.h>

#include "input.h"

#define CPUID_MAPFILE "mapfile.csv"

struct mapfile_row {
	struct file_line place;
	const char *pattern;
	const char *version;
	const char *directory;
	uint16_t *steppings; /* x86: by model, what the pattern matches; made when needed. */
};

struct mapfile {
	VECTOR(struct mapfile_row) rows;
};

/* The mapfile in @directory, which is read only once; it has no rows if there is none. */
struct mapfile *mapfile_read(const char *directory);

/* Rules, one a line, for the CPUs that perf gives to the directory called @model. */
char *cpuid_rules(struct mapfile *mapfile, const char *model, bool is_hybrid);

/* Write the rows that lead perf from @cpu's detect rules to the directory @model. */
void cpuid_write_rows(FILE *stream, const struct pmudb_cpu *cpu, const char *model);

#endif

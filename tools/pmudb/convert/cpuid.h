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
	uint16_t *
		steppings; /* x86: by model, what the pattern matches; NULL until that is needed. */
};

struct mapfile {
	char *path;
	char *text;
	struct mapfile_row *rows;
	size_t count;
};

/* Read the mapfile in @directory; it has no rows if there is none. */
void mapfile_read(struct mapfile *mapfile, const char *directory);
void mapfile_free(struct mapfile *mapfile);

/* Rules, one a line, for the CPUs that perf gives to the directory called @model. Free them. */
char *cpuid_rules(struct mapfile *mapfile, const char *model, bool is_hybrid);

/* Write the rows that lead perf from @cpu's detect rules to the directory @model. */
void cpuid_write_rows(FILE *stream, const struct pmudb_cpu *cpu, const char *model);

#endif

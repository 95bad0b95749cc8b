/* Between the CPU ids in perf's mapfile.csv and our detect rules. */
#ifndef CONVERT_CPUID_H
#define CONVERT_CPUID_H

#include <pmudb.h>
#include <stdio.h>

#include "input.h"

#define CPUID_MAPFILE "mapfile.csv"
/* The start of a rule. Only the list of processors has the type on every kernel. */
#define S390_MACHINE "processor_0:*machine_=_"

struct mapfile_row {
	struct file_line place;
	const char *pattern;
	const char *version;
	const char *directory; /* In Intel's own mapfile, a file. */
	const char *role;      /* There, the kind of core of a hybrid model; or NULL. */
	uint16_t *steppings;   /* x86: by model, what the pattern matches; made when needed. */
};

struct mapfile {
	VECTOR(struct mapfile_row) rows;
};

/* The rows for cores in the mapfile of @directory, if it has one. It is read only once. */
struct mapfile *mapfile_read(const char *directory);

/* "x86" or "arm64" where the ids of @mapfile can be no other's; else NULL. */
const char *cpuid_arch(const struct mapfile *mapfile);

/* Rules, one a line, for the CPUs that perf gives to the directory called @model. */
char *cpuid_rules(struct mapfile *mapfile, const char *model, const char *arch, bool is_hybrid);

/* One such rule. The bits above the fields' widths are ignored. */
char *cpuid_arm_rule(uint64_t implementer, uint64_t part);

/* The first of @marks in the regular expression @text that is outside brackets, or its end. */
const char *cpuid_outside(const char *text, const char *marks);

/* Patterns with '*' for what the regular expression @pattern matches; none if that is too hard. */
struct strings cpuid_expand(const char *pattern);

/* Write the rows that lead perf from @cpu's detect rules to the directory @model. */
void cpuid_write_rows(FILE *stream, const struct pmudb_cpu *cpu, const char *model);

#endif

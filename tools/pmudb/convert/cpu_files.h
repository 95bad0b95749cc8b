/* Writing one CPU's directory: events and unit_masks as oprofile reads them, and our companions. */
#ifndef CONVERT_CPU_FILES_H
#define CONVERT_CPU_FILES_H

#include <pmudb.h>
#include <stdio.h>

#include "map.h"
#include "mask_flags.h"

/* In these four, text that is NULL or empty is left out. */
struct identity_lines {
	struct pmudb_cpu numbers; /* Its kind and text offsets are not read. */
	const char *kind;
	bool has_mappings;
	const char *title;
	const char *default_spec;
	const char *device;
	const char *detect;
	const char *manual;
	const char *note;
};

struct event_lines {
	const char *name;
	const char *description;
	const char *table; /* NULL for "zero". */
	const char *ext;
	const char *note;
	uint64_t code;
	uint32_t minimum;
	struct pmudb_traits traits; /* No counters means any. */
	const uint64_t *words;
	const char *strings; /* The pool of its texts, if it has any. */
};

struct entry_line {
	uint32_t value;
	uint32_t extra;
	const char *name;
	const char *description;
};

struct alias_line {
	const char *name;
	const char *event;
	uint64_t code;
};

struct metric_line {
	const char *name;
	const char *groups;
	const char *unit;
	const char *accuracy;
	const char *formula;
	const char *description;
	double scale;
};

struct cpu_files {
	const char *directory;
	FILE *metrics;	   /* NULL until there is one. */
	struct map inputs; /* Those that were declared. */
	FILE *events;
	FILE *masks;
	FILE *traits;
	FILE *mappings;	   /* Or NULL. */
	struct map tables; /* The names of those written. */
};

void cpu_files_open(struct cpu_files *files, const char *directory,
		    const struct identity_lines *identity);
void cpu_files_add_event(struct cpu_files *files, const struct event_lines *event);

/* Start a table, whose entries must follow. Returns false if it was written before. */
bool cpu_files_add_table(struct cpu_files *files, const char *name, const struct pmudb_mask *mask,
			 const char *default_name);
void cpu_files_add_entry(struct cpu_files *files, const struct entry_line *entry);
void cpu_files_add_alias(const struct cpu_files *files, const struct alias_line *alias);
void cpu_files_add_metric(struct cpu_files *files, const struct metric_line *metric);

void cpu_files_close(struct cpu_files *files);

#endif

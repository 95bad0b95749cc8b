/*
 * The counts that eval has read. A region, such as an operation or an interval, has a tally for
 * each run, and a tally has a column for each event or input.
 */
#ifndef EVAL_COUNTS_H
#define EVAL_COUNTS_H

#include <pmudb/metric.h>

#include "map.h"
#include "text.h"

#define NO_COLUMN SIZE_MAX

struct count {
	double value;
	const char *flaw; /* Why there is no value although the file names the event; or NULL. */
	bool is_given;
};

struct run_tally {
	size_t run;
	VECTOR(struct count) columns;
};

struct count_region {
	VECTOR(struct run_tally *) tallies;
};

struct count_table {
	const struct pmudb_cpu *cpu;
	struct arena arena;
	struct map columns; /* From a spec or "#input" to its number. */
	struct map regions; /* By name, which is "" for a whole file. */
	size_t run;	    /* The one being read. Each file starts another. */
	size_t added;	    /* How many counts have been read. */
};

/* The column for @request, whatever its period or alternative code, or for "#input" in any case. */
size_t counts_event_column(struct count_table *counts, const struct pmudb_request *request);
size_t counts_input_column(struct count_table *counts, const char *name);

/* The tally of the current run in the region called @name. */
struct run_tally *counts_tally(struct count_table *counts, struct text name);

/* Add @value to a column, or spoil that with @flaw. NO_COLUMN is passed over. */
void counts_add(struct count_table *counts, struct run_tally *tally, size_t column, double value,
		const char *flaw);

/* NULL where the tally has nothing in @column. */
static inline const struct count *tally_find(const struct run_tally *tally, size_t column)
{
	return column < tally->columns.count && tally->columns.items[column].is_given
		       ? &tally->columns.items[column]
		       : NULL;
}

/* What multiplies the reading of a counter that counts @event. */
double counts_scale(const struct pmudb_cpu *cpu, const struct pmudb_event *event);

/* The column of the input for one of perf's times, such as duration_time; or NO_COLUMN. */
size_t counts_time_column(struct count_table *counts, const char *name);

#endif

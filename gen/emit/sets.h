/* The event sets that --set and -M ask for. */
#ifndef GEN_SETS_H
#define GEN_SETS_H

#include "metric_list.h"
#include "vector.h"

struct checked_set {
	const char *name;
	const char *specs;
	VECTOR(const char *) metric_names;

	/* From sets_check(). */
	struct spec_list events;
	struct metric_list metrics;
	struct pmudb_run run;
};

/* Start it zeroed. */
struct checked_sets {
	VECTOR(struct checked_set) list;
	struct pmudb_options options;
};

/* Each takes its option's argument. Metrics go to the latest set, or else to the next. */
void sets_add(struct checked_sets *sets, const char *name_and_specs);
void sets_add_metrics(struct checked_sets *sets, const char *names);

/* Place each set on the one CPU of @db, or say why it does not fit and exit. */
void sets_check(struct checked_sets *sets, const struct pmudb *db);

#endif

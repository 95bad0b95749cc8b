/* The metrics that -M names, and words for their values. */
#ifndef WORDS_METRIC_LIST_H
#define WORDS_METRIC_LIST_H

#include <pmudb/metric.h>

#include "specs.h"

/* A VECTOR on the heap. Start it zeroed, and free its items. */
struct metric_list {
	const struct pmudb_metric **items;
	size_t count;
	size_t capacity;
};

/*
 * Add the metrics, groups and globs in @names, which spaces or commas separate; each metric once.
 * Returns NULL, or a message to free that suggests what an unknown name might mean.
 */
char *metric_list_add(struct metric_list *list, const struct pmudb_cpu *cpu, const char *names);

/* Add those events of @metric that @list lacks. */
void spec_list_add_metric(struct spec_list *list, const struct pmudb_cpu *cpu,
			  const struct pmudb_metric *metric);

/* Why @value has none, such as "no count of CYCLES". Free it. */
char *metric_reason(const struct pmudb_cpu *cpu, const struct pmudb_metric *metric,
		    struct pmudb_value value);

#define METRIC_TEXT_BYTES 32

/* A whole number whole, any other with about four digits that matter, and "-" for no value. */
const char *metric_value_text(struct pmudb_value value, char buffer[METRIC_TEXT_BYTES]);

#endif

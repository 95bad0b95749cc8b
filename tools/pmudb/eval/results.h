/* From counts to the values of metrics. */
#ifndef EVAL_RESULTS_H
#define EVAL_RESULTS_H

#include "counts.h"

/* A metric may be given counts of one mode in place of all, as an ordinary user's are. */
enum counted_modes { ALL_MODES, USER_MODE, KERNEL_MODE, MODE_CHOICES };

/* A metric, and where its operands are. */
struct metric_columns {
	const struct pmudb_metric *metric;
	size_t *columns[MODE_CHOICES];
};

struct metric_result {
	struct pmudb_value value;
	const char *flaw; /* Of the operand that is missing, where a file named it. */
	enum counted_modes modes;
	bool is_merged; /* No one run had all its events. */
};

struct metric_columns results_prepare(struct count_table *counts,
				      const struct pmudb_metric *metric);

/* The value in @region. What is in @given replaces what was read. */
struct metric_result results_find(const struct count_table *counts,
				  const struct metric_columns *wanted,
				  const struct count_region *region, const struct run_tally *given);

#endif

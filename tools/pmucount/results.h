/* The lines of pmucount's answer: counts, times and metrics. */
#ifndef PMUCOUNT_RESULTS_H
#define PMUCOUNT_RESULTS_H

#include "measure/inputs.h"
#include "tally.h"

enum result_kind { RESULT_EVENT, RESULT_TIME, RESULT_METRIC };

struct result {
	enum result_kind kind;
	const char *name;
	const char *unit;
	int cpu;
	long double value;    /* NaN if there is none. */
	char *reason;	      /* Why not. */
	double spread;	      /* The standard error of a mean, in percent of it; or NaN. */
	const char *accuracy; /* A metric's, unless it is exact. */
	const struct selected_event *event;
	struct reading reading;
};

struct results {
	VECTOR(struct result);
};

struct result_plan {
	const struct selection *selection;
	const struct metric_inputs *inputs;
	bool per_cpu;
	bool times;
};

/* The results of @tally, which is the sum of so many @repeats. */
struct results results_of(const struct result_plan *plan, const struct cpu_tally *tally,
			  uint64_t repeats);

void results_free(struct results *results);

struct spread {
	const char *name; /* Each result has a string of its own. */
	int cpu;
	double count;
	double mean;
	double squares; /* Of the distances from the mean. */
};

/* How each result has varied over the repeats so far. Start it zeroed, and free its items. */
struct spreads {
	VECTOR(struct spread);
};

void spreads_add(struct spreads *spreads, const struct results *results);
void spreads_apply(const struct spreads *spreads, struct results *results);

#endif

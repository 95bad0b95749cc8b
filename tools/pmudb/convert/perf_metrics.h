/* From perf's metrics to ours. */
#ifndef CONVERT_PERF_METRICS_H
#define CONVERT_PERF_METRICS_H

#include "perf.h"

/* Why a metric is left out. */
enum metric_cause {
	CAUSE_NONE,
	CAUSE_OTHER_PMU,
	CAUSE_UNKNOWN_EVENT,
	CAUSE_TERM,
	CAUSE_MALFORMED,
	CAUSE_REPEATED,
	CAUSE_COUNT
};

/* Add a metric to @draft as perf has it. */
void perf_metrics_add(struct draft *draft, const struct perf_entry *entry);

/*
 * Rewrite the formulas over the settled events of @draft, and add the events that they spell out.
 * Metrics that cannot be had are removed, and counted in @causes. @uncore holds the lower-case
 * names of other PMUs' events.
 */
void perf_metrics_finish(struct draft *draft, const struct map *uncore, size_t causes[CAUSE_COUNT]);

/* As in "5 that need another PMU". */
const char *perf_metrics_cause_text(enum metric_cause cause);

/* Our spec for an event as a formula of perf's names it; or NULL, and the *@cause. */
const char *perf_terms_resolve(struct draft *draft, const struct map *uncore, const char *text,
			       enum metric_cause *cause);

#endif

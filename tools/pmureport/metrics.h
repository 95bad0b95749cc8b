/* The metrics that came with the recordings, worked out for any part of their samples. */
#ifndef PMUREPORT_METRICS_H
#define PMUREPORT_METRICS_H

#include "profile.h"

/* Below this many samples of an event, chance alone moves its count by over a fifth. */
#define METRIC_FEWEST_SAMPLES 20

struct metric_operand {
	const struct event *event;
	double scale;
};

struct metric_column {
	struct store_metric stored;
	size_t recordings; /* How many have it. */
	struct pmudb *compiled;
	VECTOR(struct metric_operand) operands;
};

/* Remember those of a recording on the current side. */
void metrics_add(struct profile *profile, const struct store_view *view);

/* Once all is read: fill profile->metrics with those that can be worked out. */
void metrics_finish(struct profile *profile);

/*
 * The value for @amounts, which go by event.index; or NaN. Unless they are @exact counts, too few
 * samples give none.
 */
double metric_value(const struct metric_column *metric, const struct amount *amounts, bool exact);

/* The same for all the selected samples. */
double metric_overall(const struct metric_column *metric, const struct profile *profile);

/* Three or four digits, or "-" for NaN. */
const char *metric_text(double value);

#endif

/* Counts, scaled for the time that their events spent off the counters, and their three formats. */
#ifndef PMUCOUNT_TOTALS_H
#define PMUCOUNT_TOTALS_H

#include <stdio.h>

#include "json_out.h"
#include "measure/counters.h"

struct total {
	const struct selected_event *event;
	struct reading reading;
	uint64_t scaled;
};

/* The total for @reading, with the count that the whole enabled time would have given. */
struct total total_of(const struct selected_event *event, struct reading reading);

/* Bring @total up to the later reading @now. Returns the part that is new. */
struct total total_advance(struct total *total, struct reading now);

/* The event never got a counter, so nothing is known of its count. */
bool total_is_unscheduled(const struct total *total);

/* @seconds is the end of an interval, from the start; negative for the totals of a whole run. */
void total_print_text(FILE *stream, const struct total *total, double seconds);
json_object *total_to_json(const struct total *total, double seconds);

void totals_print_prometheus(FILE *stream, const struct total *totals, size_t count);

#endif

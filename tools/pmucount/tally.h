/* What the counters have shown, for each CPU and event, and the estimates that follow from it. */
#ifndef PMUCOUNT_TALLY_H
#define PMUCOUNT_TALLY_H

#include "measure/counters.h"

#define ALL_CPUS (-1)

enum run_time { TIME_ELAPSED, TIME_USER, TIME_SYSTEM, TIME_COUNT };

/* Start it with the number of events. */
struct cpu_tally {
	size_t event_count;
	VECTOR(struct reading) readings; /* By CPU from ALL_CPUS on, then by event. */
	struct number_list cpus;	 /* Those that were measured, in order. */
	int64_t times[TIME_COUNT];
	bool has_cpu_times;
	bool times_are_rough; /* The time that an event wanted was read a moment apart from it. */
};

/* The counter that tally_read() needs first, where tasks are measured on each CPU. */
void tally_add_presence(struct counters *counters);

/* Replace what @tally has for the events of @counters. */
void tally_read(struct cpu_tally *tally, const struct counters *counters);

/* Add @part to @sum, or with a @sign of -1 take an earlier state of @sum away. */
void tally_merge(struct cpu_tally *sum, const struct cpu_tally *part, int sign);

struct estimate {
	struct reading reading;
	long double count; /* Scaled to the whole time; NaN if the event never got a counter. */
};

struct estimate tally_estimate(const struct cpu_tally *tally, size_t event, int cpu);

void tally_free(struct cpu_tally *tally);

#endif

/*
 * What an event counted, but no sample stands for. Each task starts a fresh period, so short ones
 * get no sample, and shares of the rest would be far too high.
 */
#ifndef TOTALS_UNSAMPLED_H
#define TOTALS_UNSAMPLED_H

#include "records/decoder.h"

/* Start it zeroed. Amounts are in the event's own unit. */
struct unsampled {
	double owed;	/* Counted, less what samples stand for and what was taken. */
	double sampled; /* Since the start, like the next two. */
	double samples;
	double taken;
};

static inline void unsampled_note_sample(struct unsampled *unsampled, uint64_t period)
{
	unsampled->owed -= (double)period;
	unsampled->sampled += (double)period;
	unsampled->samples++;
}

/* What is known of the tasks that an event follows. */
struct unsampled_tasks {
	uint64_t started;
	uint32_t highest_cpu;
	bool kernel_forbidden; /* A clock's time in the kernel then gets no sample either. */
};

/* After the samples up to a @reading of the event @attr: the amount that has got none. */
uint64_t unsampled_take(struct unsampled *unsampled, const struct perf_event_attr *attr,
			const struct record_reading *reading, const struct unsampled_tasks *tasks);

#endif

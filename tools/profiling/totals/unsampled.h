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
	double sampled; /* Since the start, like the next three. */
	double samples;
	double tasks;
	double taken;
};

static inline void unsampled_note_sample(struct unsampled *unsampled, uint64_t period)
{
	unsampled->owed -= (double)period;
	unsampled->sampled += (double)period;
	unsampled->samples++;
}

/*
 * After the samples up to a @reading of the event @attr: the amount that has got none. With
 * @kernel_forbidden, a clock's time in the kernel is part of it.
 */
uint64_t unsampled_take(struct unsampled *unsampled, const struct perf_event_attr *attr,
			const struct record_reading *reading, bool kernel_forbidden);

#endif

/*
 * The selected events, opened for sampling, as a stream of perf's records that needs nothing else
 * to be understood. Like the rest of this stage, it needs only libc.
 */
#ifndef RINGS_SAMPLER_H
#define RINGS_SAMPLER_H

#include "collector.h"
#include "measure/counters.h"

/*
 * Start it zeroed, or with a sink to keep its memory small. The sink is given the queue after each
 * running process that is described, and the caller must then take records before the rings fill.
 */
struct sampler {
	void (*sink)(void *context, const struct record_queue *queue);
	void *sink_context;
	const struct target *target;
	struct collector collector;
	struct record_decoder *decoder; /* The events in the user's order, then the tracker. */
	struct counters counters;
	struct counters tracker;      /* Of mappings and tasks, on every CPU and in every cgroup. */
	struct counter_state *states; /* As the decoder's events. */
	int64_t delay;		      /* How long samples may wait. */
	int64_t patience; /* The same while they keep coming, if no thread empties the rings. */
	int64_t news_due; /* Until then, mappings and tasks do not wake us. */
	bool busy;	  /* Records were taken since the last wait. */
};

/* Returns NULL, or a message to free. Close @sampler either way. */
char *sampler_open(struct sampler *sampler, const struct selection *selection,
		   const struct target *target, bool call_graph);

/* Start sampling, and give the records that describe what already runs. */
const struct record_queue *sampler_start(struct sampler *sampler);

/*
 * Take on new CPUs. Then sleep until there may be records to take, @target ends or CLOCK_MONOTONIC
 * shows @until.
 */
void sampler_wait(struct sampler *sampler, struct target *target, int64_t until);

/* The next records, in order, which last until the next call. Sets *@more if others are waiting. */
const struct record_queue *sampler_take(struct sampler *sampler, bool *more);

/* After the waiting records, queue a READ record for each event: what it gained since the last. */
void sampler_queue_readings(struct sampler *sampler);

void sampler_stop(struct sampler *sampler);
void sampler_close(struct sampler *sampler);

#endif

/* The selected events, opened for sampling, and the event that tracks mappings and tasks. */
#ifndef PMUD_SAMPLER_H
#define PMUD_SAMPLER_H

#include "collector.h"
#include "measure/counters.h"
#include "profile.h"

/* Start it zeroed. */
struct sampler {
	struct collector collector;
	struct counters counters; /* The tracker, then the events. */
	struct reading *readings; /* By counter: at the end of the last batch. */
	uint64_t lost;		  /* Up to then. */
};

/* Returns NULL, or a message to free. Close @sampler either way. */
char *sampler_open(struct sampler *sampler, const struct selection *selection,
		   const struct target *target, bool call_graph);

/* Tell @profile of the events and of the tasks that exist, and start sampling. */
void sampler_start(struct sampler *sampler, const struct target *target, struct profile *profile);

void sampler_stop(struct sampler *sampler);

/* Put the events' times into @profile's batch, and return the records lost in it. */
uint64_t sampler_end_batch(struct sampler *sampler, struct profile *profile);

void sampler_close(struct sampler *sampler);

#endif

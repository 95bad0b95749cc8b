/* What a stream says before its first sample. */
#ifndef AGENT_PREAMBLE_H
#define AGENT_PREAMBLE_H

#include "measure/inputs.h"
#include "rings/sampler.h"
#include "uplink.h"

/* The kernel has an id for each thread and CPU, and makes more later. The stream has one. */
static inline uint64_t stream_id(uint32_t event)
{
	const uint64_t number = event == NO_EVENT ? 0 : event + 1;

	/* It reads the same in both byte orders, since perf does not always swap it. */
	return number | __builtin_bswap64(number);
}

/* The events, the machine, the target, the notes and the metrics. */
void preamble_send(struct link *link, const struct sampler *sampler,
		   const struct selection *selection, const struct metric_inputs *inputs);

#endif

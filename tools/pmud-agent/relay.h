/*
 * From the sampler's records to the stream's. A crowded link costs samples, which are counted, but
 * never a mapping: so the samples that do arrive keep their names.
 */
#ifndef AGENT_RELAY_H
#define AGENT_RELAY_H

#include "kernel_names.h"
#include "programs.h"

struct relay {
	struct link *link;
	struct record_decoder *decoder;
	struct kernel_names kernel;
	struct programs programs;
	struct event_drops *drops; /* As the decoder's events. */
	uint64_t described;	   /* When running processes were last described. */
	bool patient;		   /* Sampling has ended, so samples can wait for the link. */
	bool link_is_full;
	uint64_t sent;
	uint64_t dropped;
	uint64_t crowded_out;	/* Those of them that the link had no room for. */
	uint64_t lost_reported; /* These two are the kernel's. */
	uint64_t lost_counted;
};

void relay_init(struct relay *relay, struct link *link, struct record_decoder *decoder);

void relay_records(struct relay *relay, const struct record_queue *queue);

/* A sampler's sink, whose context is a relay. */
void relay_description(void *context, const struct record_queue *queue);

/* How many samples were dropped, or found no room in the rings. */
uint64_t relay_lost(const struct relay *relay);

void relay_free(struct relay *relay);

#endif

/* What is to be counted: each request once, and the sets of them that should share a run. */
#ifndef TOOLS_PLAN_INPUT_H
#define TOOLS_PLAN_INPUT_H

#include <pmudb/metric.h>

#include "index.h"
#include "specs.h"
#include "vector.h"

struct request_set {
	const struct pmudb_metric *metric; /* NULL for a set that must not be split. */
	size_t first_member;
	size_t count;
};

/* Start it with only the CPU. */
struct plan_input {
	const struct pmudb_cpu *cpu;
	struct spec_list requests;
	size_t always; /* The first so many requests are in every run. */
	VECTOR(struct request_set) sets;
	VECTOR(uint32_t) members;
	struct index known;
};

/* Returns the index of @request, or of the equal one that was there. */
size_t plan_input_add(struct plan_input *input, const struct pmudb_request *request);

/* These return the number of the new set. A metric that fits no run is spread over several. */
size_t plan_input_add_set(struct plan_input *input, const struct pmudb_request *requests,
			  size_t count);
size_t plan_input_add_metric(struct plan_input *input, const struct pmudb_metric *metric);

/* The indexes of the requests of @set. For a metric, they are in the order of its operands. */
const uint32_t *plan_input_members(const struct plan_input *input, size_t set, size_t *count);

void plan_input_free(struct plan_input *input);

#endif

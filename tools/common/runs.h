/* Plans on the heap. */
#ifndef TOOLS_RUNS_H
#define TOOLS_RUNS_H

#include "plan_input.h"

#define RUN_SEVERAL SIZE_MAX

/* One run's requests, as indexes into the whole list and as copies for pmudb_check(). */
struct run_members {
	size_t count;
	size_t indexes[PMUDB_MAX_COUNTERS];
	struct pmudb_request requests[PMUDB_MAX_COUNTERS];
};

struct run_plan {
	struct pmudb_plan summary;
	struct run_members refused; /* After a refusal: the requests that @conflict speaks of. */
	struct pmudb_conflict conflict;
	const struct pmudb_request *requests;
	size_t always;
	VECTOR(uint32_t) members; /* The items: each is a set of requests that stays in one run. */
	VECTOR(uint32_t) ends;
	uint32_t *items; /* By set of the input: its item. */
	uint32_t *runs;	 /* By item. */
	uint32_t *first; /* By run: its first item. */
	uint32_t *next;	 /* By item: the next of its run. */
};

/*
 * Plan @input, which must outlive @plan. Each set stays in one run, so a request may be in several.
 * Returns NULL, or a message to free that says what fits in no run and why.
 */
char *run_plan_make(struct run_plan *plan, const struct plan_input *input,
		    const struct pmudb_options *options);

/* The run that has all of @set; RUN_SEVERAL for a metric that no one run can hold. */
size_t run_plan_run_of(const struct run_plan *plan, size_t set);

/* The members of run @number, below plan->summary.run_count, in list order. */
void run_plan_members(const struct run_plan *plan, size_t number, struct run_members *members);

void run_plan_free(struct run_plan *plan);

#endif

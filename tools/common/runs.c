#include "runs.h"

#include <stdlib.h>
#include <string.h>

#include "heap.h"
#include "refusal.h"

#define NO_REQUEST UINT32_MAX

static void add_member(const struct run_plan *plan, size_t index, struct run_members *members)
{
	members->indexes[members->count] = index;
	members->requests[members->count++] = plan->requests[index];
}

static char *explain_refusal(struct run_plan *plan, const struct pmudb_cpu *cpu,
			     const struct pmudb_options *options)
{
	size_t refused = plan->summary.refused;
	struct run_members *members = &plan->refused;
	struct pmudb_run run;

	while (members->count < plan->always && members->count < refused &&
	       members->count < PMUDB_MAX_COUNTERS - 1)
		add_member(plan, members->count, members);
	add_member(plan, refused, members);
	if (pmudb_check(cpu, members->requests, members->count, options, &run, &plan->conflict) ==
	    PMUDB_OK)
		return heap_format("a run holds %d events at most", PMUDB_MAX_COUNTERS);
	return refusal_reason(cpu, members->requests, options, &plan->conflict);
}

char *run_plan_make(struct run_plan *plan, const struct pmudb_cpu *cpu,
		    const struct pmudb_request *requests, size_t count, size_t always,
		    const struct pmudb_options *options)
{
	uint32_t *workspace = heap_zeroed(PMUDB_PLAN_WORDS(count), sizeof(uint32_t));

	*plan = (struct run_plan){ .requests = requests, .always = always };
	plan->next = heap_zeroed(count, sizeof(uint32_t));

	enum pmudb_status status = pmudb_plan(cpu, requests, count, always, options, workspace,
					      PMUDB_PLAN_WORDS(count), plan->next, &plan->summary);

	free(workspace);
	if (status != PMUDB_OK) {
		run_plan_free(plan);
		return status == PMUDB_ERR_CONFLICT ? explain_refusal(plan, cpu, options)
						    : heap_format("too many events to plan");
	}

	/* Turn each request's run number into a link to the next of that run. */
	plan->first = heap_zeroed(plan->summary.run_count, sizeof(uint32_t));
	memset(plan->first, 0xff, plan->summary.run_count * sizeof(uint32_t));
	for (size_t i = count; i-- > always;) {
		uint32_t run = plan->next[i];

		plan->next[i] = plan->first[run];
		plan->first[run] = (uint32_t)i;
	}
	return NULL;
}

void run_plan_members(const struct run_plan *plan, size_t number, struct run_members *members)
{
	members->count = 0;
	while (members->count < plan->always)
		add_member(plan, members->count, members);
	for (uint32_t i = plan->first[number]; i != NO_REQUEST; i = plan->next[i])
		add_member(plan, i, members);
}

void run_plan_free(struct run_plan *plan)
{
	free(plan->first);
	free(plan->next);
	plan->first = NULL;
	plan->next = NULL;
}

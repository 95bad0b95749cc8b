#include "runs.h"

#include <stdlib.h>
#include <string.h>

#include "heap.h"
#include "refusal.h"

#define NO_ITEM	  UINT32_MAX
#define NO_EVENTS (UINT32_MAX - 1) /* The item of a metric that has only inputs. */

/* Keeps the members in list order, each once. Returns false where there is no room. */
static bool add_member(const struct run_plan *plan, size_t index, struct run_members *members)
{
	size_t at = members->count;

	while (at && members->indexes[at - 1] > index)
		at--;
	if (at && members->indexes[at - 1] == index)
		return true;
	if (members->count == PMUDB_MAX_COUNTERS)
		return false;
	for (size_t i = members->count++; i > at; i--) {
		members->indexes[i] = members->indexes[i - 1];
		members->requests[i] = members->requests[i - 1];
	}
	members->indexes[at] = index;
	members->requests[at] = plan->requests[index];
	return true;
}

/* Make @members the requests that are in every run, and @count more. */
static bool start_run(const struct run_plan *plan, const uint32_t *indexes, size_t count,
		      struct run_members *members)
{
	bool held = true;

	members->count = 0;
	for (size_t i = 0; held && i < plan->always + count; i++)
		held = add_member(plan, i < plan->always ? i : indexes[i - plan->always], members);
	return held;
}

/* Why these requests fit in no run. */
static char *explain_refusal(struct run_plan *plan, const struct pmudb_cpu *cpu,
			     const uint32_t *indexes, size_t count,
			     const struct pmudb_options *options)
{
	struct run_members *members = &plan->refused;

	start_run(plan, indexes, count, members);
	if (pmudb_check(cpu, members->requests, members->count, options, NULL, &plan->conflict) ==
	    PMUDB_OK)
		return heap_format("a run holds %d events at most", PMUDB_MAX_COUNTERS);
	return refusal_reason(cpu, members->requests, options, &plan->conflict);
}

static uint32_t add_item(struct run_plan *plan, const uint32_t *indexes, size_t count)
{
	for (size_t i = 0; i < count; i++)
		*VECTOR_ADD(HEAP, plan->members) = indexes[i];
	*VECTOR_ADD(HEAP, plan->ends) = (uint32_t)plan->members.count;
	return (uint32_t)plan->ends.count - 1;
}

static const uint32_t *item_members(const struct run_plan *plan, size_t item, size_t *count)
{
	uint32_t start = item < plan->ends.count && item ? plan->ends.items[item - 1] : 0;

	*count = item < plan->ends.count ? plan->ends.items[item] - start : 0;
	return *count ? plan->members.items + start : NULL;
}

/*
 * Each set is an item if it can be, and so is each request that is in none of those. Returns
 * whether any set is.
 */
static bool list_items(struct run_plan *plan, const struct plan_input *input,
		       const struct pmudb_options *options)
{
	bool *covered = heap_zeroed(input->requests.count, sizeof(bool));

	plan->items = heap_zeroed(input->sets.count, sizeof(uint32_t));
	for (size_t set = 0, count; set < input->sets.count; set++) {
		const uint32_t *indexes = plan_input_members(input, set, &count);
		struct run_members members;
		bool whole = !input->sets.items[set].metric ||
			     (start_run(plan, indexes, count, &members) &&
			      !pmudb_check(input->cpu, members.requests, members.count, options,
					   NULL, NULL));

		plan->items[set] = !count  ? NO_EVENTS
				   : whole ? add_item(plan, indexes, count)
					   : NO_ITEM;
		for (size_t i = 0; whole && i < count; i++)
			covered[indexes[i]] = true;
	}

	bool has_sets = plan->ends.count;

	for (uint32_t i = (uint32_t)plan->always; i < input->requests.count; i++)
		if (!covered[i])
			add_item(plan, &i, 1);
	free(covered);
	return has_sets;
}

static enum pmudb_status plan_items(struct run_plan *plan, const struct plan_input *input,
				    bool has_sets, const struct pmudb_options *options)
{
	const struct pmudb_sets sets = { plan->members.items, plan->ends.items, plan->ends.count };
	size_t count = input->requests.count;
	size_t words = PMUDB_PLAN_WORDS(count + (has_sets ? sets.count : 0));
	uint32_t *workspace = heap_zeroed(words, sizeof(uint32_t));
	enum pmudb_status status;

	plan->runs = heap_zeroed(count + sets.count, sizeof(uint32_t));
	if (has_sets) {
		status = pmudb_plan_sets(input->cpu, plan->requests, count, plan->always, &sets,
					 options, workspace, words, plan->runs, &plan->summary);
	} else {
		/* That numbers the requests, where the items start after those in every run. */
		status = pmudb_plan(input->cpu, plan->requests, count, plan->always, options,
				    workspace, words, plan->runs, &plan->summary);
		memmove(plan->runs, plan->runs + plan->always, sets.count * sizeof(uint32_t));
		plan->summary.refused -= plan->always;
	}
	free(workspace);
	return status;
}

char *run_plan_make(struct run_plan *plan, const struct plan_input *input,
		    const struct pmudb_options *options)
{
	*plan = (struct run_plan){ .requests = input->requests.requests, .always = input->always };

	enum pmudb_status status =
		plan_items(plan, input, list_items(plan, input, options), options);

	if (status != PMUDB_OK) {
		size_t count;
		const uint32_t *indexes = item_members(plan, plan->summary.refused, &count);
		char *problem = status == PMUDB_ERR_CONFLICT
					? explain_refusal(plan, input->cpu, indexes, count, options)
					: heap_copy("too many events to plan");

		run_plan_free(plan);
		return problem;
	}

	plan->next = heap_zeroed(plan->ends.count, sizeof(uint32_t));
	plan->first = heap_zeroed(plan->summary.run_count, sizeof(uint32_t));
	memset(plan->first, 0xff, plan->summary.run_count * sizeof(uint32_t));
	for (size_t i = plan->ends.count; i--;) {
		plan->next[i] = plan->first[plan->runs[i]];
		plan->first[plan->runs[i]] = (uint32_t)i;
	}
	return NULL;
}

size_t run_plan_run_of(const struct run_plan *plan, size_t set)
{
	if (plan->items[set] == NO_EVENTS)
		return 0;
	return plan->items[set] == NO_ITEM ? RUN_SEVERAL : plan->runs[plan->items[set]];
}

void run_plan_members(const struct run_plan *plan, size_t number, struct run_members *members)
{
	start_run(plan, NULL, 0, members);
	for (uint32_t item = plan->first[number]; item != NO_ITEM; item = plan->next[item]) {
		size_t count;
		const uint32_t *indexes = item_members(plan, item, &count);

		for (size_t i = 0; i < count; i++)
			add_member(plan, indexes[i], members);
	}
}

void run_plan_free(struct run_plan *plan)
{
	free(plan->members.items);
	free(plan->ends.items);
	free(plan->items);
	free(plan->runs);
	free(plan->first);
	free(plan->next);
	plan->members.items = plan->ends.items = plan->items = plan->runs = plan->first =
		plan->next = NULL;
}

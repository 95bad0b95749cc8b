/* Items that are sets of requests, which may overlap. */
#include "plan.h"

#define SIZE_SHIFT 25 /* MAX_ITEMS fits below it. */

/* Returns false where the run would have more requests than the CPU has counters. */
static bool add_item(struct planner *planner, uint32_t item)
{
	const struct pmudb_sets *sets = planner->sets;
	struct pmu_set *set = &planner->set;

	if (!sets) {
		if (set->count == set->cpu->counter_count)
			return false;
		set->requests[set->count++] = &planner->requests[planner->always + item];
		return true;
	}
	for (uint32_t i = set_start(sets, item); i < sets->ends[item]; i++) {
		const struct pmudb_request *request = &planner->requests[sets->members[i]];
		size_t at = 0;

		while (at < set->count && set->requests[at] != request)
			at++;
		if (at < set->count)
			continue;
		if (at == set->cpu->counter_count)
			return false;
		set->requests[set->count++] = request;
	}
	return true;
}

bool pmudb__plan_gather(struct planner *planner, uint32_t run, uint32_t item, uint32_t leaving)
{
	planner->set.count = planner->always;
	for (uint32_t other = run == NO_ITEM ? NO_ITEM : planner->first[run]; other != NO_ITEM;
	     other = planner->next[other])
		if (other != leaving)
			add_item(planner, other);

	size_t before = planner->set.count;
	bool held = add_item(planner, item);

	planner->added = (uint32_t)(planner->set.count - before);
	return held;
}

uint32_t pmudb__plan_closest_run(struct planner *planner, uint32_t item, uint32_t most)
{
	uint32_t closest = NO_ITEM;

	for (uint32_t run = 0; run < planner->run_count && most; run++) {
		planner->budget -= planner->budget != 0;
		if (pmudb__plan_gather(planner, run, item, NO_ITEM) && planner->added < most &&
		    !pmudb__place(&planner->set, planner->placements)) {
			closest = run;
			most = planner->added;
		}
	}
	return closest;
}

static bool fit_together(struct planner *planner, uint32_t a, uint32_t b)
{
	planner->budget -= planner->budget != 0;
	return pmudb__plan_gather(planner, NO_ITEM, a, NO_ITEM) && add_item(planner, b) &&
	       !pmudb__place(&planner->set, planner->placements);
}

/* Sets of which no two fit together each need a run. They go first, which prunes a search most. */
static uint32_t put_rivals_first(struct planner *planner)
{
	uint32_t *order = planner->order;
	uint32_t rivals = 0;

	planner->budget = SETS_BUDGET;
	for (uint32_t i = 0; i < planner->count && planner->budget; i++) {
		uint32_t item = order[i];
		uint32_t met = 0;

		while (met < rivals && !fit_together(planner, order[met], item))
			met++;
		if (met < rivals)
			continue;
		for (uint32_t at = i; at > rivals; at--)
			order[at] = order[at - 1];
		order[rivals++] = item;
	}
	return rivals;
}

uint32_t pmudb__plan_take_sets(struct planner *planner, const struct pmudb_sets *sets)
{
	/* These three are by request, from the first that is not in every run. */
	uint32_t *ranks = planner->causes;
	uint32_t *uses = planner->first;
	uint32_t *needs = planner->loads;
	uint32_t *keys = planner->queue;

	for (uint32_t i = 0; i < planner->count; i++) {
		ranks[planner->order[i]] = planner->count - 1 - i;
		uses[i] = 0;
		needs[i] = planner->needs[i];
	}
	for (uint32_t i = 0; i < set_start(sets, (uint32_t)sets->count); i++)
		if (sets->members[i] >= planner->always)
			uses[sets->members[i] - planner->always]++;

	planner->sets = sets;
	planner->count = (uint32_t)sets->count;
	/* Large sets go first, then those with the hardest request. */
	for (uint32_t item = 0; item < planner->count; item++) {
		uint32_t size = 0;

		keys[item] = planner->needs[item] = planner->shares[item] = 0;
		for (uint32_t i = set_start(sets, item); i < sets->ends[item]; i++) {
			uint32_t request = sets->members[i] - planner->always;

			if (sets->members[i] < planner->always)
				continue;
			size++;
			keys[item] = ranks[request] > keys[item] ? ranks[request] : keys[item];
			planner->shares[item] |= uses[request] > 1;
			planner->needs[item] += uses[request] > 1 ? 0 : needs[request];
		}
		keys[item] |= size << SIZE_SHIFT;
	}
	pmudb__plan_sort(planner, keys);
	return put_rivals_first(planner);
}

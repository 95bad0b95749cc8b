/* Shortening a plan that misses its bound. */
#include "plan.h"

#define ALWAYS_EXACT 12

/* Try every way to put the items from @position on into at most @limit runs. */
static bool search(struct planner *planner, uint32_t position, uint32_t limit)
{
	if (position == planner->count)
		return true;

	uint32_t item = planner->order[position];
	uint32_t used = planner->run_count;

	for (uint32_t run = 0; run <= used && run < limit && planner->budget; run++) {
		if (run == used)
			plan_open_run(planner);
		else if (!plan_fits(planner, run, item, NO_ITEM))
			continue;

		/* Where an item costs nothing, no other run can be better for it. */
		bool is_free = run < used && !planner->added;

		plan_join(planner, run, item);
		if (search(planner, position + 1, limit))
			return true;
		plan_leave(planner, item);
		planner->run_count = used;
		if (is_free)
			break;
	}
	return false;
}

void pmudb__plan_search(struct planner *planner, struct pmudb_plan *plan)
{
	uint32_t *best = planner->runs;

	planner->runs = planner->causes;
	planner->budget = planner->sets ? SETS_BUDGET : BASE_BUDGET;
	if (planner->count <= ALWAYS_EXACT)
		planner->budget = UINT32_MAX;
	while (plan->run_count > plan->lower_bound) {
		planner->run_count = 0;
		if (!search(planner, 0, (uint32_t)plan->run_count - 1)) {
			if (planner->budget)
				plan->lower_bound = plan->run_count;
			break;
		}
		plan->run_count = planner->run_count;
		for (uint32_t i = 0; i < planner->count; i++)
			best[i] = planner->runs[i];
	}
	planner->runs = best;
}

/*
 * Take the items out run by run, in a shuffled order of the runs, and put each where it adds least.
 * That never takes more runs, since the items of one old run still fit together, and often fewer.
 */
void pmudb__plan_regroup(struct planner *planner, struct pmudb_plan *plan)
{
	uint32_t *keys = planner->queue;

	planner->budget = 2 * SETS_BUDGET;
	for (uint32_t round = 1; planner->budget && plan->run_count > plan->lower_bound; round++) {
		/* Each step is one to one, so no two runs get the same key. */
		for (uint32_t i = 0; i < planner->count; i++) {
			keys[i] = (planner->runs[i] + round * 0x85ebca6bU) * 0x9e3779b1U;
			keys[i] = (keys[i] ^ keys[i] >> 15) * 0xc2b2ae35U;
		}
		pmudb__plan_sort(planner, keys);
		planner->run_count = 0;
		for (uint32_t i = 0; i < planner->count; i++) {
			uint32_t item = planner->order[i];
			uint32_t run = pmudb__plan_closest_run(planner, item, UINT32_MAX);

			plan_join(planner, run == NO_ITEM ? plan_open_run(planner) : run, item);
		}
		plan->run_count = planner->run_count;
	}
}

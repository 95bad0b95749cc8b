/*
 * The first plan: open as many runs as the lower bound and fill them, hardest item first.
 *
 * An item that fits nowhere displaces another, which moves on in turn; only if no such chain ends
 * in a free place is a run added.
 */
#include "plan.h"

/* A chain changes each run once at most, so that each step is judged on the run as it stands. */
static bool chain_touches(const struct planner *planner, uint32_t item, uint32_t run)
{
	for (; planner->causes[item] != item; item = planner->causes[item])
		if (planner->runs[item] == run)
			return true;
	return false;
}

/* A run with a free place for @item, looking from @start onwards and round; or NO_ITEM. */
static uint32_t find_place(struct planner *planner, uint32_t item, uint32_t start)
{
	uint32_t run = start;

	do {
		if (!chain_touches(planner, item, run) && plan_fits(planner, run, item, NO_ITEM))
			return run;
		run = run + 1 < planner->run_count ? run + 1 : 0;
	} while (run != start && planner->budget);
	return NO_ITEM;
}

/* Move @item to @run, the item that displaced it to where it was, and so on back. */
static void apply_chain(struct planner *planner, uint32_t item, uint32_t run)
{
	for (; planner->causes[item] != item; item = planner->causes[item]) {
		uint32_t vacated = planner->runs[item];

		plan_leave(planner, item);
		plan_join(planner, run, item);
		run = vacated;
	}
	plan_join(planner, run, item);
}

/* Queue the items that @item can displace, until one of them finds a free place. */
static bool displace(struct planner *planner, uint32_t item, uint32_t *reached)
{
	for (uint32_t run = 0; run < planner->run_count && planner->budget; run++) {
		if (chain_touches(planner, item, run))
			continue;
		for (uint32_t other = planner->first[run]; other != NO_ITEM;
		     other = planner->next[other]) {
			if (planner->causes[other] != NO_ITEM ||
			    !plan_fits(planner, run, item, other))
				continue;
			planner->causes[other] = item;
			planner->queue[(*reached)++] = other;

			uint32_t place = find_place(planner, other, 0);

			if (place != NO_ITEM) {
				apply_chain(planner, other, place);
				return true;
			}
			/* Passing over full runs is cheap, but not free. */
			planner->budget -= planner->budget > planner->run_count / 32
						   ? planner->run_count / 32
						   : planner->budget;
		}
	}
	return false;
}

/* A small target has no long lists. */
#ifdef __OPTIMIZE_SIZE__
#define PREFETCHES false
#else
#define PREFETCHES true
#endif

/* It may lie across two cache lines. */
#define PREFETCH(row) (__builtin_prefetch(row), __builtin_prefetch((const char *)((row) + 1) - 1))

/*
 * Runs fill in turn, and their items lie far apart, so a long list would mostly wait for memory.
 * Ask early for what the items after @place, and the runs after @run, will need.
 */
static void fetch_ahead(const struct planner *planner, uint32_t place, uint32_t run)
{
	const struct pmudb_request *items = planner->requests + planner->always;

	if (!PREFETCHES || planner->sets || place + 8 >= planner->count ||
	    run + 8 >= planner->run_count)
		return;

	uint32_t coming = planner->order[place + 8];

	PREFETCH(&items[coming]);
	__builtin_prefetch(&planner->needs[coming]);
	__builtin_prefetch(&planner->causes[coming]);
	PREFETCH(items[planner->order[place + 4]].event);
	for (uint32_t item = planner->first[run + 8]; item != NO_ITEM; item = planner->next[item])
		PREFETCH(&items[item]);
	for (uint32_t item = planner->first[run + 4]; item != NO_ITEM; item = planner->next[item])
		PREFETCH(items[item].event);
}

/* Returns the run from which to look for the next item's place. */
static uint32_t place_item(struct planner *planner, uint32_t item, uint32_t start)
{
	uint32_t reached = 1;

	planner->causes[item] = item;
	planner->queue[0] = item;

	uint32_t run = NO_ITEM;
	bool placed = false;

	if (planner->sets && planner->shares[item] && planner->budget)
		run = pmudb__plan_closest_run(
			planner, item, planner->sets->ends[item] - set_start(planner->sets, item));
	if (run == NO_ITEM)
		run = find_place(planner, item, start);
	for (uint32_t i = 0; run == NO_ITEM && !placed && i < reached; i++)
		placed = displace(planner, planner->queue[i], &reached);
	while (reached)
		planner->causes[planner->queue[--reached]] = NO_ITEM;
	if (placed)
		return start;

	if (run == NO_ITEM) {
		/* Past the budget, runs that the bound opened may still be empty. */
		bool spare = start + 1 < planner->run_count && planner->first[start + 1] == NO_ITEM;

		run = spare ? start + 1 : plan_open_run(planner);
	}
	plan_join(planner, run, item);
	return run;
}

void pmudb__plan_fill(struct planner *planner, size_t lower_bound)
{
	planner->budget =
		(planner->sets ? SETS_BUDGET : BASE_BUDGET) + ITEM_BUDGET * planner->count;
	planner->run_count = 0;
	while (planner->run_count < lower_bound)
		plan_open_run(planner);
	for (uint32_t i = 0; i < planner->count; i++)
		planner->causes[i] = NO_ITEM;
	for (uint32_t i = 0, start = 0; i < planner->count; i++) {
		fetch_ahead(planner, i, start);
		start = place_item(planner, planner->order[i], start);
	}
}

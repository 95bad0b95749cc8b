/*
 * What the planner's files share. An item is what stays in one run: a set of requests, or else one
 * of the requests after those that are in every run.
 */
#ifndef LIB_PLAN_H
#define LIB_PLAN_H

#include "pmu.h"

#define NO_ITEM UINT32_MAX

#define BASE_BUDGET 300000U
#define ITEM_BUDGET 64U
#define MAX_ITEMS   (UINT32_MAX / 2 / ITEM_BUDGET)
/* Bounds say little of sets that overlap, so a search among them mostly runs to its end. */
#define SETS_BUDGET 12000U

struct planner {
	struct pmu_set set; /* Starts with the requests that are in every run. */
	struct pmudb_placement placements[PMUDB_MAX_COUNTERS];
	const struct pmudb_request *requests;
	const struct pmudb_sets *sets; /* Or NULL. */
	uint32_t count;		       /* Of items. */
	uint32_t always;
	uint32_t room; /* General-purpose counters in a run. */
	uint32_t run_count;
	uint32_t budget; /* Sets that may still be tried in searching. */
	uint32_t added;	 /* Requests that the item in the latest trial added to its run. */

	uint32_t *runs;	  /* By item. */
	uint32_t *order;  /* Items, the hardest to place first. */
	uint32_t *needs;  /* By item: general-purpose counters that it needs, and cannot share. */
	uint32_t *next;	  /* By item: the next of its run. */
	uint32_t *first;  /* By run. */
	uint32_t *loads;  /* By run: the sum of its items' needs. */
	uint32_t *queue;  /* The items that a search has reached. */
	uint32_t *causes; /* By item: the one that would displace it. */
	uint32_t *shares; /* By set: whether another has one of its requests. */
};

/* Make planner->set the requests of @run, which may be NO_ITEM, less @leaving, plus @item. */
bool pmudb__plan_gather(struct planner *planner, uint32_t run, uint32_t item, uint32_t leaving);

/* Whether @item fits into @run once @leaving, or NO_ITEM, has left it. */
static inline bool plan_fits(struct planner *planner, uint32_t run, uint32_t item, uint32_t leaving)
{
	uint32_t freed = leaving == NO_ITEM ? 0 : planner->needs[leaving];

	if (planner->loads[run] - freed + planner->needs[item] > planner->room)
		return false;

	planner->budget -= planner->budget != 0;
	return pmudb__plan_gather(planner, run, item, leaving) &&
	       !pmudb__place(&planner->set, planner->placements);
}

static inline void plan_join(struct planner *planner, uint32_t run, uint32_t item)
{
	planner->runs[item] = run;
	planner->next[item] = planner->first[run];
	planner->first[run] = item;
	planner->loads[run] += planner->needs[item];
}

static inline void plan_leave(struct planner *planner, uint32_t item)
{
	uint32_t run = planner->runs[item];
	uint32_t *link = &planner->first[run];

	while (*link != item)
		link = &planner->next[*link];
	*link = planner->next[item];
	planner->loads[run] -= planner->needs[item];
}

static inline uint32_t plan_open_run(struct planner *planner)
{
	planner->first[planner->run_count] = NO_ITEM;
	planner->loads[planner->run_count] = 0;
	return planner->run_count++;
}

/* Fill planner->order by @keys, which are by item, the highest first. It spoils planner->first. */
void pmudb__plan_sort(struct planner *planner, const uint32_t *keys);

/* While the items are requests: fill the order and the needs. Returns a lower bound on runs. */
uint32_t pmudb__plan_bound(struct planner *planner);

/* After that, make @sets the items. Returns another such bound. */
uint32_t pmudb__plan_take_sets(struct planner *planner, const struct pmudb_sets *sets);

/* The run that @item fits and adds the fewest requests to, if those are below @most; or NO_ITEM. */
uint32_t pmudb__plan_closest_run(struct planner *planner, uint32_t item, uint32_t most);

/* Make a first plan, of at least @lower_bound runs. */
void pmudb__plan_fill(struct planner *planner, size_t lower_bound);

/* Two ways to shorten the plan in planner->runs. The second proves it, if the budget lasts. */
void pmudb__plan_regroup(struct planner *planner, struct pmudb_plan *plan);
void pmudb__plan_search(struct planner *planner, struct pmudb_plan *plan);

static inline uint32_t set_start(const struct pmudb_sets *sets, uint32_t set)
{
	return set ? sets->ends[set - 1] : 0;
}

#endif

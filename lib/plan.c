/* The fewest runs that cover a list of requests, or of sets of them. */
#include "plan.h"

#define SEARCHED_UP_TO 64

/* Number the runs by their first requests, so that a plan reads in the order of the list. */
static uint32_t renumber(struct planner *planner)
{
	uint32_t *numbers = planner->first;
	uint32_t used = 0;

	for (uint32_t i = 0; i < planner->count; i++)
		numbers[planner->runs[i]] = NO_ITEM;
	for (uint32_t i = 0; i < planner->count; i++) {
		if (numbers[planner->runs[i]] == NO_ITEM)
			numbers[planner->runs[i]] = used++;
		planner->runs[i] = numbers[planner->runs[i]];
	}
	return used;
}

/* The first request that does not fit even with only those that are in every run. */
static size_t first_refused(struct planner *planner, const struct pmudb_request *requests,
			    size_t count)
{
	struct pmu_set *set = &planner->set;

	for (size_t i = 0; i < count; i++) {
		set->count = i < planner->always ? i : planner->always;
		if (set->count == PMUDB_MAX_COUNTERS || pmudb__refuse_alone(set, &requests[i]))
			return i;
		set->requests[set->count++] = &requests[i];
		if (pmudb__place(set, planner->placements))
			return i;
	}
	return count;
}

/* The first set that does not fit even with only those requests; or their number. */
static size_t first_refused_set(struct planner *planner, const struct pmudb_sets *sets)
{
	uint32_t item = 0;

	for (planner->sets = sets; item < sets->count; item++) {
		bool fits = pmudb__plan_gather(planner, NO_ITEM, item, NO_ITEM);

		for (size_t i = planner->always; fits && i < planner->set.count; i++)
			fits = !pmudb__refuse_alone(&planner->set, planner->set.requests[i]);
		if (!fits || pmudb__place(&planner->set, planner->placements))
			break;
	}
	planner->sets = NULL;
	return item;
}

/* Take @size words of @workspace for each array. Orders the requests, and returns a bound. */
static uint32_t prepare(struct planner *planner, uint32_t *workspace, size_t size, size_t requests)
{
	planner->count = (uint32_t)requests - planner->always;
	planner->order = workspace;
	planner->needs = planner->order + size;
	planner->next = planner->needs + size;
	planner->first = planner->next + size;
	planner->loads = planner->first + size;
	planner->queue = planner->loads + size;
	planner->causes = planner->queue + size;
	planner->shares = planner->causes + size;
	planner->room =
		count_bits(pmu_general_counters(&planner->set)) - planner->set.options.reserve;
	return pmudb__plan_bound(planner);
}

static void make_plan(struct planner *planner, struct pmudb_plan *plan)
{
	struct pmu_set *set = &planner->set;

	/* Doubtful sets are avoided where that costs no run, but the user's own may be one. */
	set->cautious = set->kind.has_doubts && !planner->sets;
	pmudb__plan_fill(planner, plan->lower_bound);
	plan->run_count = renumber(planner);
	if (set->cautious && plan->run_count > plan->lower_bound) {
		set->cautious = false;
		pmudb__plan_fill(planner, plan->lower_bound);
		plan->run_count = renumber(planner);
	}
	if (planner->count <= SEARCHED_UP_TO)
		pmudb__plan_search(planner, plan);
	/* One round of it tries every run for every item. */
	if (planner->sets && (uint64_t)planner->count * plan->run_count <= BASE_BUDGET)
		pmudb__plan_regroup(planner, plan);
	renumber(planner);
}

static void start(struct planner *planner, const struct pmudb_cpu *cpu,
		  const struct pmudb_request *requests, size_t always,
		  const struct pmudb_options *options)
{
	pmudb__set_init(&planner->set, cpu, options);
	planner->requests = requests;
	planner->sets = NULL;
	planner->always = (uint32_t)always;
}

enum pmudb_status pmudb_plan(const struct pmudb_cpu *cpu, const struct pmudb_request *requests,
			     size_t count, size_t always, const struct pmudb_options *options,
			     uint32_t *workspace, size_t workspace_words, uint32_t *runs,
			     struct pmudb_plan *plan)
{
	struct planner planner;

	*plan = (struct pmudb_plan){ 0 };
	if (always > count || count > MAX_ITEMS || workspace_words < PMUDB_PLAN_WORDS(count))
		return PMUDB_ERR_LIMIT;

	start(&planner, cpu, requests, always, options);
	plan->refused = first_refused(&planner, requests, count);
	if (plan->refused < count)
		return PMUDB_ERR_CONFLICT;
	if (always == count) {
		plan->run_count = plan->lower_bound = count != 0;
		return PMUDB_OK;
	}

	planner.runs = runs + always;
	plan->lower_bound = prepare(&planner, workspace, count, count);
	make_plan(&planner, plan);
	return PMUDB_OK;
}

enum pmudb_status pmudb_plan_sets(const struct pmudb_cpu *cpu, const struct pmudb_request *requests,
				  size_t count, size_t always, const struct pmudb_sets *sets,
				  const struct pmudb_options *options, uint32_t *workspace,
				  size_t workspace_words, uint32_t *runs, struct pmudb_plan *plan)
{
	struct planner planner;

	*plan = (struct pmudb_plan){ 0 };
	if (always > count || count > MAX_ITEMS || sets->count > MAX_ITEMS ||
	    workspace_words < PMUDB_PLAN_WORDS(count + sets->count))
		return PMUDB_ERR_LIMIT;
	for (uint32_t i = 0; i < set_start(sets, (uint32_t)sets->count); i++)
		if (sets->members[i] >= count)
			return PMUDB_ERR_RANGE;

	start(&planner, cpu, requests, always, options);
	if (first_refused(&planner, requests, always) < always)
		return PMUDB_ERR_CONFLICT;
	plan->refused = first_refused_set(&planner, sets);
	if (plan->refused < sets->count)
		return PMUDB_ERR_CONFLICT;
	if (!sets->count) {
		plan->run_count = plan->lower_bound = always != 0;
		return PMUDB_OK;
	}

	uint32_t by_counters = prepare(&planner, workspace, count + sets->count, count);
	uint32_t by_rivals = pmudb__plan_take_sets(&planner, sets);

	planner.runs = runs;
	plan->lower_bound = by_counters > by_rivals ? by_counters : by_rivals;
	make_plan(&planner, plan);
	return PMUDB_OK;
}

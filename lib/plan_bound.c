/* What the planner knows before it places anything: an order, and a lower bound. */
#include "plan.h"

#define ALL_SUBSETS_UP_TO 12
#define MAX_CLASSES	  1024

/* The counters that an item might get, and how many it keeps from others. */
static unsigned claim_of(const struct planner *planner, const struct pmudb_request *item,
			 uint64_t *reach)
{
	const struct pmu_set *set = &planner->set;

	*reach = pmudb__reach(set, item);
	if (!(pmudb_traits_of(set->cpu, item->event)->flags & PMUDB_EVENT_ALONE) ||
	    !pmu_has(&set->kind, PMUDB_HAS_EVENT_SELECT) || *reach & set->cpu->fixed_counters)
		return pmudb_request_width(set->cpu, item);
	*reach = pmu_general_counters(set);
	return planner->room;
}

/* Wide and choosy items sort first. Similar codes, which tend to fit together, stay adjacent. */
static uint32_t hardness(const struct pmudb_cpu *cpu, const struct pmudb_request *item,
			 uint64_t reach, unsigned width)
{
	unsigned extra_registers = pmudb_traits_of(cpu, item->event)->msr_count;
	unsigned choices = extra_registers ? extra_registers : count_bits(reach);
	uint32_t counters = (uint32_t)(reach ^ reach >> 32);

	counters ^= counters >> 16;
	return (width < 7 ? width : 7) << 29 | (63 - ((choices - 1) & 63)) << 23 |
	       ((counters ^ counters >> 11) & 0x7ff) << 12 | ((uint32_t)item->code >> 8 & 0xfff);
}

static bool goes_later(const uint32_t *keys, uint32_t a, uint32_t b)
{
	return keys[a] != keys[b] ? keys[a] < keys[b] : a > b;
}

/* Heapsort, because it needs no memory. */
void pmudb__plan_sort(struct planner *planner, const uint32_t *keys)
{
	uint32_t *order = planner->order;
	uint32_t count = planner->count;

	for (uint32_t start = count / 2; count > 1;) {
		uint32_t moved;

		if (start) {
			moved = order[--start];
		} else {
			moved = order[--count];
			order[count] = order[0];
		}

		uint32_t at = start;

		for (uint32_t child; (child = 2 * at + 1) < count; at = child) {
			child += child + 1 < count &&
				 goes_later(keys, order[child + 1], order[child]);
			if (!goes_later(keys, order[child], moved))
				break;
			order[at] = order[child];
		}
		order[at] = moved;
	}
}

void pmudb__plan_order(struct planner *planner)
{
	const struct pmu_set *set = &planner->set;
	const struct pmudb_request *items = planner->requests + planner->always;
	uint32_t *keys = planner->queue;

	for (uint32_t i = 0; i < planner->count; i++) {
		uint64_t reach;
		unsigned width = claim_of(planner, &items[i], &reach);

		keys[i] = hardness(set->cpu, &items[i], reach, width);
		planner->needs[i] = reach & set->cpu->fixed_counters ? 0 : width;
		planner->order[i] = i;
	}
	pmudb__plan_sort(planner, keys);
}

/* Items with one set of counters: that set in two halves, and how many they need in all. */
struct classes {
	uint32_t *low;
	uint32_t *high;
	uint32_t *demand;
	uint32_t count;
};

static uint64_t class_counters(const struct classes *classes, uint32_t index)
{
	return (uint64_t)classes->high[index] << 32 | classes->low[index];
}

/* Raise @bound until that many runs hold the items that are confined to @counters. */
static uint32_t raise_bound(const struct planner *planner, const struct classes *classes,
			    uint64_t counters, uint32_t bound)
{
	const struct pmu_set *set = &planner->set;
	unsigned elsewhere = count_bits(pmu_general_counters(set) & ~counters);
	int room = (int)count_bits(counters);
	uint64_t demand = 0;

	if (set->options.reserve > elsewhere)
		room -= (int)(set->options.reserve - elsewhere);
	for (uint32_t i = 0; i < planner->always; i++)
		if (!(pmudb__reach(set, set->requests[i]) & ~counters))
			room -= (int)pmudb_request_width(set->cpu, set->requests[i]);
	for (uint32_t i = 0; i < classes->count; i++)
		if (!(class_counters(classes, i) & ~counters))
			demand += classes->demand[i];
	while (room > 0 && (uint64_t)bound * (unsigned)room < demand)
		bound++;
	return bound;
}

uint32_t pmudb__plan_bound(struct planner *planner)
{
	struct classes classes = { planner->first, planner->loads, planner->queue, 0 };
	uint64_t all = 0;

	for (uint32_t i = 0; i < planner->count; i++) {
		uint64_t reach;
		unsigned width = claim_of(
			planner, &planner->requests[planner->always + planner->order[i]], &reach);

		if (!classes.count || reach != class_counters(&classes, classes.count - 1)) {
			classes.low[classes.count] = (uint32_t)reach;
			classes.high[classes.count] = (uint32_t)(reach >> 32);
			classes.demand[classes.count++] = 0;
		}
		classes.demand[classes.count - 1] += width;
		all |= reach;
	}

	uint32_t bound = raise_bound(planner, &classes, all, 1);

	/* Where masks are the only rule, the best of all subsets is the true minimum. */
	if (count_bits(all) <= ALL_SUBSETS_UP_TO) {
		for (uint64_t some = all; some; some = (some - 1) & all)
			bound = raise_bound(planner, &classes, some, bound);
	} else {
		for (uint32_t i = 0; i < classes.count && i < MAX_CLASSES; i++)
			bound = raise_bound(planner, &classes, class_counters(&classes, i), bound);
	}
	return bound;
}

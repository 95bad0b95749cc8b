/* What the planner knows before it places anything: an order, and a lower bound. */
#include "plan.h"

#define ALL_SUBSETS_UP_TO 12
#define MAX_REGISTER_SETS 16
#define MAX_CLASSES	  1024
#define DIGIT_BITS	  4
#define DIGIT_MASK	  ((1U << DIGIT_BITS) - 1)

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

/* Wide and choosy items sort first. Those of one @family tend to fit, so they stay adjacent. */
static uint32_t hardness(const struct pmudb_cpu *cpu, const struct pmudb_request *item,
			 uint64_t reach, unsigned width, uint32_t family)
{
	unsigned extra_registers = pmudb_traits_of(cpu, item->event)->msr_count;
	unsigned choices = extra_registers ? extra_registers : count_bits(reach);
	uint32_t counters = (uint32_t)(reach ^ reach >> 32);

	counters ^= counters >> 16;
	return (width < 7 ? width : 7) << 29 | (63 - ((choices - 1) & 63)) << 23 |
	       ((counters ^ counters >> 11) & 0x7ff) << 12 | (family & 0xfff);
}

/* A radix sort, which is linear and reads memory in order. Its passes end in planner->order. */
void pmudb__plan_sort(struct planner *planner, const uint32_t *keys)
{
	uint32_t *from = planner->order;
	uint32_t *to = planner->first;
	uint32_t count = planner->count;

	for (uint32_t i = 0; i < count; i++)
		from[i] = i;
	for (unsigned shift = 0; shift < 32; shift += DIGIT_BITS) {
		uint32_t *sorted = to;
		uint32_t starts[DIGIT_MASK + 2] = { 0 };

		for (uint32_t i = 0; i < count; i++)
			starts[(~keys[i] >> shift & DIGIT_MASK) + 1]++;
		for (unsigned digit = 0; digit < DIGIT_MASK; digit++)
			starts[digit + 1] += starts[digit];
		for (uint32_t i = 0; i < count; i++)
			sorted[starts[~keys[from[i]] >> shift & DIGIT_MASK]++] = from[i];
		to = from;
		from = sorted;
	}
}

static const struct pmudb_traits *item_traits(const struct planner *planner, uint32_t item)
{
	return pmudb_traits_of(planner->set.cpu, planner->requests[planner->always + item].event);
}

/*
 * Number the values that items need in extra registers, in @families. Items with one value share
 * a register. Two values with one hash pass for one, which costs a bound nothing but its strength.
 */
static void number_values(struct planner *planner, uint32_t *families)
{
	uint32_t *keys = planner->queue;
	uint32_t number = 0;
	bool any = false;

	for (uint32_t i = 0; i < planner->count; i++) {
		const struct pmudb_traits *traits = item_traits(planner, i);

		keys[i] = traits->msr_count ? (uint32_t)((traits->config1 ^ traits->config1 >> 31) *
								 0x9e3779b97f4a7c15U >>
							 32) |
						      1
					    : 0;
		families[i] = (uint32_t)planner->requests[planner->always + i].code >> 8;
		planner->order[i] = i;
		any |= keys[i];
	}
	if (!any)
		return;
	pmudb__plan_sort(planner, keys);
	for (uint32_t i = 0; i < planner->count && keys[planner->order[i]]; i++) {
		number += i && keys[planner->order[i]] != keys[planner->order[i - 1]];
		families[planner->order[i]] = number;
	}
}

/* The runs that the values confined to @registers need, beside the runs that one item fills. */
static uint32_t runs_for_values(const struct planner *planner, const uint32_t *families,
				uint64_t registers)
{
	uint32_t latest = NO_ITEM;
	uint32_t runs = 0;
	unsigned free = 0;

	for (uint32_t i = 0; i < planner->count; i++) {
		uint32_t item = planner->order[i];
		uint64_t own = pmu_extra_registers(planner->set.cpu, item_traits(planner, item));

		if (!own)
			break;
		if (own & ~registers || !planner->needs[item] ||
		    planner->needs[item] == planner->room || families[item] == latest)
			continue;
		latest = families[item];
		runs += !free;
		free = (free ? free : count_bits(registers)) - 1;
	}
	return runs;
}

/* Needs the order that number_values() leaves. */
static uint32_t bound_by_values(const struct planner *planner, const uint32_t *families)
{
	uint64_t tried[MAX_REGISTER_SETS];
	size_t count = 0;
	uint32_t most = 0;

	for (uint32_t i = 0; i < planner->count && count < MAX_REGISTER_SETS; i++) {
		size_t known = 0;

		tried[count] = pmu_extra_registers(planner->set.cpu,
						   item_traits(planner, planner->order[i]));
		if (!tried[count])
			break;
		while (tried[known] != tried[count])
			known++;
		if (known < count)
			continue;

		uint32_t runs = runs_for_values(planner, families, tried[count++]);

		most = runs > most ? runs : most;
	}
	return most;
}

/*
 * Fill the order and the needs, and leave the halves of each item's reach in planner->next and
 * planner->shares. Returns a bound from what is not counters.
 */
static uint32_t order_items(struct planner *planner, uint32_t *whole)
{
	const struct pmu_set *set = &planner->set;
	const struct pmudb_request *items = planner->requests + planner->always;
	uint32_t *families = planner->causes;
	uint32_t *keys = planner->queue;

	number_values(planner, families);
	for (uint32_t i = 0; i < planner->count; i++) {
		uint64_t reach;
		unsigned width = claim_of(planner, &items[i], &reach);

		keys[i] = hardness(set->cpu, &items[i], reach, width, families[i]);
		planner->next[i] = (uint32_t)reach;
		planner->shares[i] = (uint32_t)(reach >> 32);
		planner->needs[i] = reach & set->cpu->fixed_counters ? 0 : width;
		*whole += planner->needs[i] && planner->needs[i] == planner->room;
	}

	uint32_t bound = *whole + bound_by_values(planner, families);

	pmudb__plan_sort(planner, keys);
	return bound;
}

/* Items with one set of counters: that set in two halves, and how many they need in all. */
struct classes {
	uint32_t *low;
	uint32_t *high;
	uint32_t *demand;
	uint32_t count;
	uint32_t whole; /* Items that take every general-purpose counter, and have no class. */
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
	int fixed = (int)count_bits(counters & set->cpu->fixed_counters);
	uint64_t demand = 0;

	if (set->options.reserve > elsewhere)
		room -= (int)(set->options.reserve - elsewhere);
	for (uint32_t i = 0; i < planner->always; i++)
		if (!(pmudb__reach(set, set->requests[i]) & ~counters))
			room -= (int)pmudb_request_width(set->cpu, set->requests[i]);
	for (uint32_t i = 0; i < classes->count; i++)
		if (!(class_counters(classes, i) & ~counters))
			demand += classes->demand[i];
	/* A run that one item fills still has its fixed counters to give. */
	if (room > fixed)
		demand += (uint64_t)classes->whole * (unsigned)(room - fixed);
	while (room > 0 && (uint64_t)bound * (unsigned)room < demand)
		bound++;
	return bound;
}

uint32_t pmudb__plan_bound(struct planner *planner)
{
	struct classes classes = { planner->first, planner->loads, planner->queue, 0, 0 };
	uint32_t bound = order_items(planner, &classes.whole);
	uint64_t all = 0;

	for (uint32_t i = 0; i < planner->count; i++) {
		uint32_t item = planner->order[i];
		uint64_t reach = (uint64_t)planner->shares[item] << 32 | planner->next[item];
		unsigned width = planner->needs[item];

		all |= reach;
		if (!width)
			width = pmudb_request_width(planner->set.cpu,
						    &planner->requests[planner->always + item]);
		else if (width == planner->room)
			continue;
		if (!classes.count || reach != class_counters(&classes, classes.count - 1)) {
			classes.low[classes.count] = (uint32_t)reach;
			classes.high[classes.count] = (uint32_t)(reach >> 32);
			classes.demand[classes.count++] = 0;
		}
		classes.demand[classes.count - 1] += width;
	}

	bound = raise_bound(planner, &classes, all, bound ? bound : 1);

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

/* Putting requests on counters: the rules that all kinds of PMU share. */
#include "pmu.h"

/* No PMU has more than these four pairs, so every way to share them out can be tried. */
#define PAIR_STARTS 0x55

void pmudb__set_init(struct pmu_set *set, const struct pmudb_cpu *cpu,
		     const struct pmudb_options *options)
{
	set->cpu = cpu;
	pmudb__kind_of(cpu, &set->kind);
	set->options = options ? *options : (struct pmudb_options){ 0 };
	set->explain = false;
	set->cautious = false;
	set->count = 0;
}

/* Rows of one name are the same event only if they share their unit masks. */
static uint64_t choice_counters(const struct pmudb_cpu *cpu, const struct pmudb_event *first,
				const struct pmudb_event *row)
{
	const struct pmudb_traits *traits = pmudb_traits_of(cpu, row);

	return traits->mask == pmudb_traits_of(cpu, first)->mask ? traits->counters : 0;
}

uint64_t pmudb_allowed_counters(const struct pmudb_cpu *cpu, const struct pmudb_request *request)
{
	uint64_t counters = 0;

	if (!request->event->name)
		return cpu->counters &
		       (request->raw_counters ? request->raw_counters : ~cpu->fixed_counters);
	for (const struct pmudb_event *row = request->event; row; row = pmudb_next_choice(row))
		counters |= choice_counters(cpu, request->event, row);
	return counters;
}

uint64_t pmudb__reach(const struct pmu_set *set, const struct pmudb_request *request)
{
	uint64_t counters = set->kind.reach ? set->kind.reach(set, request)
					    : pmudb_allowed_counters(set->cpu, request);

	return counters & ~set->options.avoid;
}

unsigned pmudb_request_width(const struct pmudb_cpu *cpu, const struct pmudb_request *request)
{
	const struct pmudb_traits *traits = pmudb_traits_of(cpu, request->event);

	if (traits->part_count)
		return traits->part_count;
	return request->chain || traits->flags & PMUDB_EVENT_PAIRED ? 2 : 1;
}

enum pmudb_rule pmudb__refuse_alone(const struct pmu_set *set, const struct pmudb_request *request)
{
	const struct pmu_kind *kind = &set->kind;

	if (pmudb_traits_of(set->cpu, request->event)->flags & PMUDB_EVENT_SIMULATOR) {
		if (!set->options.simulator)
			return PMUDB_RULE_SIMULATOR;
	} else if (!pmu_code_fits(set->cpu, kind, request->code)) {
		return PMUDB_RULE_WIDTH;
	}
	if (!pmu_has(kind, PMUDB_HAS_INTERRUPTS) && (request->count || set->options.sampling))
		return PMUDB_RULE_SAMPLING;
	if (!pmu_has(kind, PMUDB_HAS_INTERRUPTS) && !(request->kernel && request->user))
		return PMUDB_RULE_FILTER;
	if (kind->bounded_period && request->count >> kind->overflow_bit)
		return PMUDB_RULE_PERIOD;
	return request->chain && !pmu_has(kind, PMUDB_HAS_CHAINS) ? PMUDB_RULE_CHAIN
								  : PMUDB_RULE_NONE;
}

static void choose_row(const struct pmudb_cpu *cpu, const struct pmudb_request *request,
		       struct pmudb_placement *placement)
{
	const struct pmudb_event *row = request->event;

	while (row->link && !(choice_counters(cpu, request->event, row) & placement->counters))
		row += row->link;
	placement->event = row;
	placement->code = row == request->event ? request->code : row->code;
}

enum pmudb_rule pmudb__place_by_mask(const struct pmu_set *set, struct pmudb_placement *placements)
{
	uint64_t allowed[PMUDB_MAX_COUNTERS];
	uint8_t counters[PMUDB_MAX_COUNTERS];
	uint8_t ends[PMUDB_MAX_COUNTERS];
	size_t claims = 0;

	/* Each part claims a counter, and after them each counter in reserve does. */
	for (size_t i = 0; i <= set->count; i++) {
		uint64_t mask = pmu_general_counters(set);
		size_t width = set->options.reserve;

		if (i < set->count) {
			mask = pmudb_allowed_counters(set->cpu, set->requests[i]);
			width = pmudb_request_width(set->cpu, set->requests[i]);
			ends[i] = (uint8_t)(claims + width);
		}
		if (width > PMUDB_MAX_COUNTERS - claims)
			return PMUDB_RULE_COUNTERS;
		while (width--)
			allowed[claims++] = mask & ~set->options.avoid;
	}
	if (!pmudb_assign(allowed, claims, counters))
		return PMUDB_RULE_COUNTERS;

	claims = 0;
	for (size_t i = 0; i < set->count; i++) {
		placements[i].counters = 0;
		while (claims < ends[i])
			placements[i].counters |= BIT(counters[claims++]);
		choose_row(set->cpu, set->requests[i], &placements[i]);
	}
	return PMUDB_RULE_NONE;
}

/* Give pairs to the wide requests from @index on, the lowest with which the @rest still fit. */
static bool choose_pairs(const struct pmu_set *set, size_t index, struct pmu_set *rest,
			 uint64_t *pairs, struct pmudb_placement *placements)
{
	while (index < set->count && pmudb_request_width(set->cpu, set->requests[index]) == 1)
		pairs[index++] = 0;
	if (index == set->count)
		return !pmudb__place_by_mask(rest, placements);

	uint64_t open = pmu_general_counters(rest);
	uint64_t lows = pmudb_traits_of(set->cpu, set->requests[index]->event)->counters &
			PAIR_STARTS & open & open >> 1;

	for (; lows; lows &= lows - 1) {
		pairs[index] = (lows & -lows) * 3;
		rest->options.avoid ^= pairs[index];
		if (choose_pairs(set, index + 1, rest, pairs, placements))
			return true;
		rest->options.avoid ^= pairs[index];
	}
	return false;
}

enum pmudb_rule pmudb__place_pairs(const struct pmu_set *set, struct pmudb_placement *placements)
{
	uint64_t pairs[PMUDB_MAX_COUNTERS];
	struct pmu_set rest;

	pmudb__set_init(&rest, set->cpu, &set->options);
	for (size_t i = 0; i < set->count; i++)
		if (pmudb_request_width(set->cpu, set->requests[i]) == 1)
			rest.requests[rest.count++] = set->requests[i];
	if (!choose_pairs(set, 0, &rest, pairs, placements))
		return PMUDB_RULE_COUNTERS;

	for (size_t i = set->count; i--;) {
		const struct pmudb_request *request = set->requests[i];

		placements[i] = pairs[i] ? (struct pmudb_placement){ request->event, request->code,
								     pairs[i] }
					 : placements[--rest.count];
	}
	return PMUDB_RULE_NONE;
}

enum pmudb_rule pmudb__place_sharing_modes(const struct pmu_set *set,
					   struct pmudb_placement *placements)
{
	enum pmudb_rule rule = pmudb__place_by_mask(set, placements);

	for (size_t i = 1; !rule && i < set->count; i++)
		if (!pmu_same_modes(set->requests[0], set->requests[i]))
			rule = PMUDB_RULE_MODES;
	return rule;
}

enum pmudb_rule pmudb__place(const struct pmu_set *set, struct pmudb_placement *placements)
{
	return (set->kind.place ? set->kind.place : pmudb__place_by_mask)(set, placements);
}

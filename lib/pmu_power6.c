/*
 * POWER6: the constraints on raw codes, their alternatives, and MMCR1.
 *
 * docs/hardware.md has the rules. They are Linux's, bug included, because a set that Linux refuses
 * cannot be counted there. Only the rule against an ambiguous MMCR1 is our own.
 */
#include "pmu.h"

#define PMC(code)	((unsigned)(code) >> 20 & 7)
#define UNIT(code)	((unsigned)(code) >> 16 & 15)
#define BYTE(code)	((unsigned)(code) >> 12 & 3)
#define SUBUNIT(code)	((unsigned)(code) >> 8 & 7)
#define SELECTOR(code)	((unsigned)(code)&0xff)
#define PMC_BITS	0x700000U
#define UNIT_BITS	0x0f0000U
#define BYTE_2_OR_3	0x1000U
#define BUS_BITS	0x0f3700U
#define LOOKAHEAD_VALUE 0x8000U
#define LOOKAHEAD_ON	0x4000U
#define NEST_UNIT	5

#define PROGRAMMABLE	 4
#define RUN_INSTRUCTIONS 0x500009U
#define RUN_CYCLES	 0x600005U
#define MAX_EVENTS	 6
#define EVENT_BITS	 23
#define MAX_CODES	 16

#define MMCR0_RUNNING	   0x06000000U
#define MMCR0_PMC1	   0x8000U
#define MMCR0_OTHER_PMCS   0x4000U
#define MMCRA_LATCH_MISSES 0x60000000U
#define MMCRA_SAMPLING	   0x1U

struct codes {
	size_t count;
	uint32_t list[MAX_CODES];
};

/* What the codes chosen so far have claimed. Units and the sub-unit are kept plus one. */
struct power6_claims {
	const struct pmudb_request *modes;
	uint8_t pmcs;
	uint8_t programmable;
	uint8_t subunit;
	uint8_t units[4];
	uint8_t either_byte; /* Bit n: request n's selector is the same for bytes 2 and 3. */
};

struct power6_search {
	const struct pmu_set *set;
	struct pmudb_placement *placements;
	struct codes codes[MAX_EVENTS];
	size_t count;
	unsigned room;
	uint32_t waived; /* Bit n: rule n is set aside, to learn which one is to blame. */
};

static uint64_t code_counters(uint64_t code)
{
	return PMC(code) ? 1U << (PMC(code) - 1) : (1U << PROGRAMMABLE) - 1;
}

/* While a task runs, the run latch is set, so these count the same. */
static uint32_t task_partner(uint32_t code)
{
	static const uint32_t partners[][2] = {
		{ 0x1e, RUN_CYCLES },	   { 0x10000a, 0x1e },	   { 0x2, RUN_INSTRUCTIONS },
		{ RUN_INSTRUCTIONS, 0x2 }, { 0x10000e, 0x4000f4 }, { 0x4000f4, 0x10000e },
	};

	for (size_t i = 0; i < sizeof(partners) / sizeof(*partners); i++)
		if (partners[i][0] == code)
			return partners[i][1];
	return code;
}

static void add_code(struct codes *codes, uint32_t code)
{
	for (size_t i = 0; i < codes->count; i++)
		if (codes->list[i] == code)
			return;
	if (codes->count < MAX_CODES)
		codes->list[codes->count++] = code;
}

static bool is_sampled(const struct pmu_set *set, const struct pmudb_request *request)
{
	return request->count || set->options.sampling;
}

/* The codes that can serve @request, the given one first. */
static void list_codes(const struct pmu_set *set, const struct pmudb_request *request,
		       struct codes *codes)
{
	const struct pmudb_cpu *cpu = set->cpu;
	const struct pmudb_event *event =
		request->event->group ? pmudb_native_event(cpu, request->event) : request->event;

	codes->count = 0;
	if (event == request->event)
		add_code(codes, (uint32_t)request->code);

	const struct pmudb_traits *traits = pmudb_traits_of(cpu, event);

	if (event->name)
		add_code(codes, (uint32_t)event->code);
	for (size_t i = 0; i < traits->alternative_count; i++)
		add_code(codes, (uint32_t)pmudb_words_of(cpu, traits)[i]);
	for (size_t i = 0, known = codes->count; set->options.per_task && i < known; i++)
		add_code(codes, task_partner(codes->list[i]));

	/* PMC5 and PMC6 count one thing each, and can neither interrupt nor filter. */
	bool plain = !is_sampled(set, request) && request->kernel && request->user;
	size_t kept = 0;

	for (size_t i = 0; i < codes->count; i++) {
		uint32_t code = codes->list[i];

		if (PMC(code) <= PROGRAMMABLE ||
		    (plain && (code == RUN_INSTRUCTIONS || code == RUN_CYCLES)))
			codes->list[kept++] = code;
	}
	codes->count = kept;
}

static uint64_t power6_reach(const struct pmu_set *set, const struct pmudb_request *request)
{
	uint64_t counters = request->event->group ? pmudb_allowed_counters(set->cpu, request) : 0;
	struct codes codes;

	list_codes(set, request, &codes);
	for (size_t i = 0; i < codes.count; i++)
		counters |= code_counters(codes.list[i]);
	return counters;
}

static uint32_t claim_value(uint8_t *claimed, unsigned value, enum pmudb_rule rule)
{
	bool clash = *claimed && *claimed != value + 1;

	*claimed = (uint8_t)(value + 1);
	return (uint32_t)clash << rule;
}

/* Add @code to @claims, and return the set of rules that this breaks. */
static uint32_t claim(const struct power6_search *search, struct power6_claims *claims,
		      size_t index, uint32_t code)
{
	const struct pmudb_request *request = search->set->requests[index];
	uint32_t broken = 0;

	if (PMC(code))
		claims->pmcs |= (uint8_t)code_counters(code);
	if (PMC(code) > PROGRAMMABLE)
		return broken;

	broken |= (uint32_t)(++claims->programmable > search->room) << PMUDB_RULE_COUNT;
	if (claims->modes && !pmu_same_modes(claims->modes, request))
		broken |= 1U << PMUDB_RULE_MODES;
	claims->modes = request;
	if (code & BUS_BITS)
		broken |= claim_value(&claims->units[BYTE(code)], UNIT(code), PMUDB_RULE_BUS);
	if (UNIT(code) == NEST_UNIT)
		broken |= claim_value(&claims->subunit, SUBUNIT(code), PMUDB_RULE_NEST);
	if (claims->units[3] && claims->subunit > 1)
		broken |= 1U << PMUDB_RULE_BYTE3;
	if (BYTE(code) >= 2 && SELECTOR(code) >> 4 == 4)
		claims->either_byte |= (uint8_t)(1U << index);
	if (search->set->cautious && claims->either_byte && claims->units[2] && claims->units[3])
		broken |= 1U << PMUDB_RULE_BUS;
	return broken;
}

static bool is_event(const struct pmudb_cpu *cpu, uint32_t code)
{
	for (size_t i = 0; i < cpu->event_count; i++)
		if (pmudb_event_at(cpu, i)->code == code)
			return true;
	return false;
}

/*
 * Whether other events get the same MMCR1 as the chosen codes. They do where some of these have
 * a twin on the other byte, and the units of both bytes stay as they are when the twins take over.
 */
static bool is_ambiguous(const struct power6_search *search, const struct power6_claims *claims)
{
	unsigned twinned = 0;

	if (!claims->units[2] || !claims->units[3])
		return false;
	for (unsigned left = claims->either_byte; left; left &= left - 1) {
		uint32_t code = (uint32_t)search->placements[lowest_bit(left)].code ^ BYTE_2_OR_3;

		code = (code & ~UNIT_BITS) | (claims->units[BYTE(code)] - 1U) << 16;
		twinned |= is_event(search->set->cpu, code) ? left & -left : 0;
	}
	for (unsigned moved = twinned; moved; moved = (moved - 1) & twinned) {
		/* Unit 0 is also what an idle byte has. */
		bool kept[4] = { [2] = claims->units[2] == 1, [3] = claims->units[3] == 1 };

		for (size_t i = 0; i < search->count; i++)
			kept[BYTE(search->placements[i].code) ^ (moved >> i & 1)] = true;
		if (kept[2] && kept[3])
			return true;
	}
	return false;
}

/* Choose codes from request @index on. Given codes come first, so they stay if they fit. */
static bool choose(struct power6_search *search, size_t index, const struct power6_claims *before)
{
	if (index == search->count)
		return !before->either_byte || search->waived & 1U << PMUDB_RULE_AMBIGUOUS ||
		       !is_ambiguous(search, before);
	for (size_t i = 0; i < search->codes[index].count; i++) {
		uint32_t code = search->codes[index].list[i];

		/* The one rule that is never waived. */
		if (PMC(code) && before->pmcs & code_counters(code))
			continue;

		struct power6_claims claims = *before;

		search->placements[index].code = code;
		if (!(claim(search, &claims, index, code) & ~search->waived) &&
		    choose(search, index + 1, &claims))
			return true;
	}
	return false;
}

/* Codes that name a PMC get it; the others take the lowest free one, in list order. */
static void give_counters(const struct pmu_set *set, struct pmudb_placement *placements)
{
	uint64_t taken = set->options.avoid;

	for (size_t i = 0; i < set->count; i++)
		if (PMC(placements[i].code))
			taken |= code_counters(placements[i].code);
	for (size_t i = 0; i < set->count; i++) {
		placements[i].event = set->requests[i]->event;
		placements[i].counters = PMC(placements[i].code) ? code_counters(placements[i].code)
								 : ~taken & (taken + 1);
		taken |= placements[i].counters;
	}
}

static bool place_group(const struct pmu_set *set, struct pmudb_placement *placements)
{
	if (pmudb__place_group(set, placements))
		return false;
	for (size_t i = 0; i < set->count; i++)
		placements[i].code = pmudb_group_of(set->cpu, placements[i].event)
					     ->codes[lowest_bit(placements[i].counters)];
	return true;
}

static enum pmudb_rule power6_place(const struct pmu_set *set, struct pmudb_placement *placements)
{
	/* From the most particular cause to the most general. */
	static const uint8_t suspects[] = { PMUDB_RULE_AMBIGUOUS, PMUDB_RULE_BYTE3,
					    PMUDB_RULE_MODES,	  PMUDB_RULE_NEST,
					    PMUDB_RULE_BUS,	  PMUDB_RULE_COUNT };
	const struct power6_claims none = { .pmcs = (uint8_t)set->options.avoid };
	unsigned room = count_bits(~set->options.avoid & code_counters(0));
	struct power6_search search;

	if (set->count > MAX_EVENTS || set->options.reserve > room)
		return PMUDB_RULE_COUNT;
	if (place_group(set, placements))
		return PMUDB_RULE_NONE;

	search.set = set;
	search.count = set->count;
	search.placements = placements;
	search.room = room - set->options.reserve;
	search.waived = 0;
	for (size_t i = 0; i < search.count; i++) {
		list_codes(set, set->requests[i], &search.codes[i]);
		if (!search.codes[i].count)
			return is_sampled(set, set->requests[i]) ? PMUDB_RULE_SAMPLING
								 : PMUDB_RULE_FILTER;
	}
	if (choose(&search, 0, &none)) {
		give_counters(set, placements);
		return PMUDB_RULE_NONE;
	}
	for (size_t i = 0; set->explain && i < sizeof(suspects); i++) {
		search.waived |= 1U << suspects[i];
		if (choose(&search, 0, &none))
			return suspects[i];
	}
	return PMUDB_RULE_PMC;
}

static void put(struct pmu_field *field, unsigned shift, uint32_t bits, uint32_t value)
{
	field->value |= (uint64_t)value << shift;
	field->identity |= (uint64_t)bits << shift;
}

static void encode_mmcr1(struct pmu_field *mmcr1, uint32_t code, unsigned counter)
{
	unsigned selector = SELECTOR(code);
	bool lookahead = code & LOOKAHEAD_ON;
	bool on_bus = code & BUS_BITS;

	if (on_bus)
		put(mmcr1, 60 - 4 * BYTE(code), 15, UNIT(code));
	if (UNIT(code) == NEST_UNIT)
		put(mmcr1, 45, 7, SUBUNIT(code));
	put(mmcr1, 44 - counter, 1, lookahead);
	put(mmcr1, 39 - counter, 1, lookahead && code & LOOKAHEAD_VALUE);
	/* Sums of signals say here which half of the bus they read. */
	put(mmcr1, 35 - counter, 1, BYTE(code) >= 2 && selector >= 0x30 && selector <= 0x3d);
	/* PMC3 and PMC4 see the bus bytes swapped in pairs. */
	if (on_bus && counter >= 2 && (selector & 0x90) == 0x80)
		selector ^= 0x20;
	put(mmcr1, 24 - 8 * counter, 0xff, selector);
}

static size_t power6_fields(const struct pmu_slot *slot, struct pmu_field *fields)
{
	size_t count = pmudb__power_fields(slot, fields);
	unsigned counter = slot->counter;

	if (slot->by_group)
		return count;

	fields[0].value |= MMCR0_RUNNING;
	fields[1].in_use = 0;
	fields[2].value = MMCRA_LATCH_MISSES;
	if (counter >= PROGRAMMABLE)
		return count;

	fields[0].value |= counter ? MMCR0_OTHER_PMCS : MMCR0_PMC1;
	fields[1].in_use = 0xff000000U >> 8 * counter;
	encode_mmcr1(&fields[1], (uint32_t)slot->code, counter);
	if (pmudb_traits_of(slot->cpu, slot->event)->flags & PMUDB_EVENT_MARKED)
		fields[2].value |= MMCRA_SAMPLING;
	return count;
}

/* A code for any PMC may be given with one filled in. */
static uint64_t power6_variant(const struct pmudb_event *event, uint64_t code)
{
	return (code & ~(uint64_t)PMC_BITS) == event->code && PMC(code) <= PROGRAMMABLE
		       ? code_counters(code)
		       : 0;
}

static uint64_t power6_raw(const struct pmudb_cpu *cpu, uint64_t config, uint64_t *code)
{
	(void)cpu;
	*code = config;
	if (config >> EVENT_BITS ||
	    (PMC(config) > PROGRAMMABLE && config != RUN_INSTRUCTIONS && config != RUN_CYCLES))
		return 0;
	return code_counters(config);
}

static bool power6_perf(const struct pmudb_cpu *cpu, const struct pmudb_request *request,
			struct pmudb_perf *perf)
{
	(void)cpu;
	(void)request;
	return !(perf->config >> EVENT_BITS);
}

void pmudb__power6(struct pmu_kind *kind)
{
	static const struct pmudb_kind_info info = {
		.name = "power6",
		.fixed_counters = (1 << MAX_EVENTS) - (1 << PROGRAMMABLE),
		.abilities = PMU_USUAL_ABILITIES | PMUDB_HAS_GROUPS,
		.event_bits = EVENT_BITS,
		.fewest_counters = MAX_EVENTS,
		.most_counters = MAX_EVENTS,
		.usual_counters = MAX_EVENTS,
	};

	kind->info = &info;
	kind->place = power6_place;
	kind->group = pmudb__place_group;
	kind->reach = power6_reach;
	kind->fields = power6_fields;
	kind->variant = power6_variant;
	kind->counters = code_counters;
	kind->raw = power6_raw;
	kind->perf = power6_perf;
	kind->overflow_bit = 31;
	kind->filtered_first = true;
	kind->has_doubts = true;
}

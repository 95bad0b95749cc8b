/* Intel and AMD: perf configs, and the extra registers that some events share. */
#include "name.h"
#include "pmu.h"

#define LARGE_CORES "cpu_core"
#define SLOTS_UMASK 4

static const struct pmudb_traits *traits_at(const struct pmu_set *set, size_t index)
{
	return pmudb_traits_of(set->cpu, set->requests[index]->event);
}

/* Each value needs a register of its own, as an event needs a counter. */
static bool extra_registers_suffice(const struct pmu_set *set)
{
	uint64_t values[PMUDB_MAX_COUNTERS];
	uint64_t allowed[PMUDB_MAX_COUNTERS];
	uint8_t chosen[PMUDB_MAX_COUNTERS];
	size_t count = 0;

	for (size_t i = 0; i < set->count; i++) {
		const struct pmudb_traits *traits = traits_at(set, i);
		uint64_t registers = pmu_extra_registers(set->cpu, traits);
		size_t j = 0;

		if (!registers)
			continue;
		while (j < count && (values[j] != traits->config1 || !(allowed[j] & registers)))
			j++;
		values[j] = traits->config1;
		allowed[j] = j < count ? allowed[j] & registers : registers;
		count += j == count;
	}
	return count < 2 || pmudb_assign(allowed, count, chosen);
}

/* Move all events but one to fixed counters. That leaves more in reserve than they did before. */
static enum pmudb_rule place_alone(const struct pmu_set *set, struct pmudb_placement *placements)
{
	uint64_t general = pmu_general_counters(set);
	struct pmu_set narrow;

	/* Assigning the whole struct would need a routine that a bare Hexagon lacks. */
	pmudb__set_init(&narrow, set->cpu, NULL);
	for (; narrow.count < set->count; narrow.count++)
		narrow.requests[narrow.count] = set->requests[narrow.count];
	for (uint64_t left = general; left; left &= left - 1) {
		narrow.options.avoid = set->options.avoid | (general ^ BIT(lowest_bit(left)));
		if (!pmudb__place_by_mask(&narrow, placements))
			return PMUDB_RULE_NONE;
	}
	return PMUDB_RULE_ALONE;
}

static uint64_t x86_reach(const struct pmu_set *set, const struct pmudb_request *request)
{
	uint64_t counters = pmudb_allowed_counters(set->cpu, request);

	if (pmudb_traits_of(set->cpu, request->event)->flags & PMUDB_EVENT_PAIRED)
		counters |= counters << 1 & set->cpu->counters;
	return counters;
}

static enum pmudb_rule x86_place(const struct pmu_set *set, struct pmudb_placement *placements)
{
	unsigned general = 0;
	unsigned flags = 0;

	for (size_t i = 0; i < set->count; i++)
		flags |= traits_at(set, i)->flags;

	enum pmudb_rule rule = flags & PMUDB_EVENT_PAIRED ? pmudb__place_pairs(set, placements)
							  : pmudb__place_by_mask(set, placements);

	if (rule)
		return rule;
	if (!extra_registers_suffice(set))
		return PMUDB_RULE_MSR;
	for (size_t i = 0; i < set->count; i++)
		general += !(placements[i].counters & set->cpu->fixed_counters);
	if (!(flags & PMUDB_EVENT_ALONE) || general < 2)
		return PMUDB_RULE_NONE;
	return flags & PMUDB_EVENT_PAIRED ? PMUDB_RULE_ALONE : place_alone(set, placements);
}

static bool x86_perf(const struct pmudb_cpu *cpu, const struct pmudb_request *request,
		     struct pmudb_perf *perf)
{
	uint64_t code = perf->config;
	uint32_t extra = request->entry ? request->entry->extra : 0;

	/* Of a hybrid chip's PMUs, Linux gives PERF_TYPE_RAW to that of the large cores alone. */
	if (cpu->device &&
	    !pmu_name_equals(pmudb_text(cpu, cpu->device), LARGE_CORES, sizeof(LARGE_CORES) - 1))
		perf->type = PMUDB_PERF_TYPE_OF_DEVICE;
	perf->precise = extra & PMUDB_EXTRA_PEBS;
	/* AMD keeps bits 11:8 of an event in bits 35:32, and Intel a mask's high byte in 47:40. */
	perf->config = (code & 0xff) | (code & 0xf00) << 24 | (request->unit_mask & 0xff) << 8 |
		       (uint64_t)(request->unit_mask & 0xff00) << 32 | (extra & ~PMUDB_EXTRA_PEBS);
	return code <= 0xfff && !(request->unit_mask >> cpu->mask_bits);
}

/* The top-down events are read along with the slots, which Linux wants as their leader. */
static bool x86_leads(const struct pmudb_request *request)
{
	return !request->code && request->unit_mask == SLOTS_UMASK;
}

void pmudb__x86(struct pmu_kind *kind)
{
	static const struct pmudb_kind_info info = {
		.name = "x86",
		.architectures = "i386/x86/x86-64/",
		.abilities = PMU_USUAL_ABILITIES | PMUDB_HAS_EVENT_SELECT,
		.mask_bits = 16,
	};

	kind->info = &info;
	kind->place = x86_place;
	kind->reach = x86_reach;
	kind->leads = x86_leads;
	kind->perf = x86_perf;
}

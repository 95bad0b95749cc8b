/* From placed requests to register values and perf attributes. */
#include "name.h"
#include "pmu.h"

void pmudb__register_name(const struct pmu_field *field, struct pmudb_register *target)
{
	*target = (struct pmudb_register){ .number = (uint8_t)field->number };
	for (size_t i = 0; field->name[i]; i++) {
		target->name[i] = field->name[i];
		if (field->name[i] == '#')
			target->name[i] = (char)('0' + field->number);
	}
}

static void add_field(struct pmudb_run *run, const struct pmu_field *field)
{
	struct pmudb_register added;
	struct pmudb_register *target = run->registers;
	struct pmudb_register *end = target + run->register_count;

	pmudb__register_name(field, &added);
	while (target < end && memcmp(target->name, added.name, sizeof(added.name)) != 0)
		target++;
	if (target == end) {
		*target = added;
		run->register_count++;
	}
	target->value |= field->value;
}

/* A run with one event that the registers cannot hold has no registers at all. */
static bool encode_registers(const struct pmu_set *set, struct pmudb_run *run)
{
	struct pmudb_placement scratch[PMUDB_MAX_COUNTERS];
	struct pmu_slot slot = { .cpu = set->cpu,
				 .by_group = set->kind.group && !set->kind.group(set, scratch) };

	for (size_t i = 0; i < set->count; i++) {
		const struct pmudb_request *request = set->requests[i];

		slot.event = run->placements[i].event;
		slot.code = run->placements[i].code;
		slot.kernel = request->kernel;
		slot.user = request->user;
		slot.sampled = request->count || set->options.sampling;
		slot.part = 0;
		for (uint64_t left = run->placements[i].counters; left; left &= left - 1) {
			struct pmu_field fields[PMU_MAX_FIELDS];

			slot.counter = lowest_bit(left);

			size_t count = set->kind.fields(&slot, fields);

			if (!count || !pmu_code_fits(set->cpu, &set->kind, slot.code))
				return false;
			for (size_t j = 0; j < count; j++)
				add_field(run, &fields[j]);
			slot.part++;
		}
	}
	return true;
}

static bool opens_late(const struct pmu_set *set, const struct pmudb_request *request)
{
	if (set->kind.leads)
		return !set->kind.leads(request);
	if (set->kind.filtered_first)
		return request->kernel && request->user;
	return set->kind.restricted_first &&
	       pmudb_allowed_counters(set->cpu, request) == set->cpu->counters;
}

static void order_opening(const struct pmu_set *set, uint8_t *order)
{
	for (int pass = 0; pass < 2; pass++)
		for (size_t i = 0; i < set->count; i++)
			if (opens_late(set, set->requests[i]) == pass)
				*order++ = (uint8_t)i;
}

void pmudb__encode(const struct pmu_set *set, struct pmudb_run *run)
{
	run->register_count = 0;
	if (set->kind.fields && !encode_registers(set, run))
		run->register_count = 0;
	order_opening(set, run->open_order);
}

enum pmudb_status pmudb_encode_perf(const struct pmudb_cpu *cpu,
				    const struct pmudb_request *request,
				    const struct pmudb_placement *placement,
				    struct pmudb_perf *perf)
{
	const struct pmudb_traits *traits = pmudb_traits_of(cpu, request->event);
	const struct pmudb_group *group = pmudb_group_of(cpu, request->event);
	struct pmu_kind kind;

	*perf = (struct pmudb_perf){
		.config = placement ? placement->code : request->code,
		.config1 = traits->config1,
		.sample_period = request->count,
		.type = PMU_PERF_TYPE_RAW,
		.exclude_user = !request->user,
		.exclude_kernel = !request->kernel,
	};
	/* A group member's own code is only a label. */
	if (!placement && group && group->number)
		perf->config = group->codes[lowest_bit(traits->counters)];

	pmudb__kind_of(cpu, &kind);
	/* Without a rule for raw configs, the code is the config; the kind gives only the type. */
	if (!request->event->name && !pmu_judges_raw(&kind)) {
		kind.perf(cpu, request, perf);
		perf->config = request->code;
		perf->type = pmu_has(&kind, PMUDB_HAS_PERF_TYPES) ? PMU_PERF_TYPE_RAW : perf->type;
		return PMUDB_OK;
	}
	if (!kind.perf || traits->ext || !pmu_code_fits(cpu, &kind, perf->config) ||
	    !kind.perf(cpu, request, perf))
		return PMUDB_ERR_UNSUPPORTED;
	return PMUDB_OK;
}

enum pmudb_status pmudb_preload(const struct pmudb_cpu *cpu, uint64_t period, uint64_t *value)
{
	struct pmu_kind kind;

	pmudb__kind_of(cpu, &kind);
	if (!kind.overflow_bit)
		return PMUDB_ERR_UNSUPPORTED;
	if (!period || period >= BIT(kind.overflow_bit))
		return PMUDB_ERR_RANGE;
	*value = BIT(kind.overflow_bit) - period;
	return PMUDB_OK;
}

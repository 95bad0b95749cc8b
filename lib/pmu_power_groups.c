/* POWER event groups: events that count together share one set of register values. */
#include "pmu.h"

#define MMCR0_FREEZE_KERNEL	0x40000000U
#define MMCR0_FREEZE_USER	0x20000000U
#define MMCR0_FREEZE_HYPERVISOR 0x1U

static bool same_registers(const struct pmudb_group *a, const struct pmudb_group *b)
{
	return a->number == b->number && a->mmcr0 == b->mmcr0 && a->mmcr1 == b->mmcr1 &&
	       a->mmcra == b->mmcra;
}

enum pmudb_rule pmudb__place_group(const struct pmu_set *set, struct pmudb_placement *placements)
{
	for (size_t i = 0; i < set->count; i++) {
		const struct pmudb_group *group = pmudb_group_of(set->cpu, set->requests[i]->event);

		if (!group ||
		    !same_registers(group, pmudb_group_of(set->cpu, set->requests[0]->event)))
			return PMUDB_RULE_GROUP;
	}
	return pmudb__place_sharing_modes(set, placements);
}

size_t pmudb__power_fields(const struct pmu_slot *slot, struct pmu_field *fields)
{
	uint32_t frozen = (slot->kernel ? 0 : MMCR0_FREEZE_KERNEL | MMCR0_FREEZE_HYPERVISOR) |
			  (slot->user ? 0 : MMCR0_FREEZE_USER);
	const struct pmudb_group *group = pmudb_group_of(slot->cpu, slot->event);

	fields[0] = (struct pmu_field){ .name = "MMCR0", .number = 0, .value = frozen };
	fields[1] = (struct pmu_field){ .name = "MMCR1", .number = 1, .in_use = UINT64_MAX };
	fields[2] = (struct pmu_field){ .name = "MMCRA", .number = 2 };
	if (slot->by_group && group) {
		fields[0].value |= group->mmcr0;
		fields[1].value = group->mmcr1;
		fields[1].identity = UINT64_MAX;
		fields[2].value = group->mmcra;
	}
	return 3;
}

/* Without native codes, nothing says how events from different groups could be combined. */
static enum pmudb_rule groups_place(const struct pmu_set *set, struct pmudb_placement *placements)
{
	return (set->count > 1 ? pmudb__place_group : pmudb__place_by_mask)(set, placements);
}

static size_t groups_fields(const struct pmu_slot *slot, struct pmu_field *fields)
{
	return slot->event->group ? pmudb__power_fields(slot, fields) : 0;
}

void pmudb__power_groups(struct pmu_kind *kind)
{
	static const struct pmudb_kind_info info = {
		.name = "power-groups",
		.abilities = PMU_USUAL_ABILITIES | PMUDB_HAS_MAPPINGS,
	};

	kind->info = &info;
	kind->place = groups_place;
	kind->group = pmudb__place_group;
	kind->fields = groups_fields;
	kind->overflow_bit = 31;
}

/* MIPS control words, in the standard layout and the three others. */
#include "pmu.h"

#define LOONGSON2_COUNTER 0x10
#define PERF_ODD_COUNTER  0x80
#define MAX_COUNTERS	  8
#define EVEN_COUNTERS	  0x55

/* Kernel mode takes in exception level and supervisor mode. */
#define CONTROL_KERNEL	  0x07
#define CONTROL_USER	  0x08
#define CONTROL_INTERRUPT 0x10
#define RM9000_KERNEL	  0x180
#define RM9000_USER	  0x200
#define COUNT_ENABLE	  0x400

#define ABILITIES (PMU_USUAL_ABILITIES | PMUDB_HAS_POLLING)
#define PAIR	  (ABILITIES | PMUDB_HAS_SHARED_COUNTER)

/* From PMUDB_KIND_MIPS on. */
static const struct pmudb_kind_info standard_infos[] = {
	{ "mips", .abilities = ABILITIES, .event_bits = 10, .most_counters = MAX_COUNTERS },
	{ "mips-linux", .abilities = ABILITIES, .event_bits = 7, .most_counters = MAX_COUNTERS,
	  .odd_flag = PMUDB_MIPS_ODD_FLAG, .perf_odd_flag = PERF_ODD_COUNTER },
};

/* From PMUDB_KIND_LOONGSON2 on. */
static const struct pmudb_kind_info other_infos[] = {
	{ "loongson2", .abilities = PAIR, .event_bits = 4, .most_counters = 2 },
	{ "rm9000", .abilities = PAIR, .event_bits = 5, .most_counters = 2 },
	{ "vr5500", .abilities = ABILITIES, .event_bits = 4, .most_counters = MAX_COUNTERS },
};

size_t pmudb__mips_fields(const struct pmu_slot *slot, struct pmu_field *fields)
{
	uint32_t modes = (slot->kernel ? CONTROL_KERNEL : 0) | (slot->user ? CONTROL_USER : 0) |
			 (slot->sampled ? CONTROL_INTERRUPT : 0);
	uint32_t all_modes = CONTROL_KERNEL | CONTROL_USER;
	unsigned counter = slot->counter;
	unsigned number = counter;
	uint32_t event = 0x3ff;
	unsigned shift = 5;

	switch (slot->cpu->kind) {
	case PMUDB_KIND_LOONGSON2:
		number = 0;
		event = 0xf;
		shift = 5 + 4 * (counter & 1);
		break;
	case PMUDB_KIND_RM9000:
		number = 0;
		event = 0x1f;
		shift = 16 * (counter & 1);
		modes = (slot->kernel ? RM9000_KERNEL : 0) | (slot->user ? RM9000_USER : 0);
		modes = (modes | COUNT_ENABLE) << shift;
		all_modes = (RM9000_KERNEL | RM9000_USER) << shift;
		break;
	case PMUDB_KIND_VR5500:
		event = 0xf;
		shift = 6;
		modes |= COUNT_ENABLE;
		break;
	default:
		break;
	}
	*fields = (struct pmu_field){
		.name = "PerfCtl#",
		.number = number,
		.value = ((uint32_t)slot->code & event) << shift | modes,
		.identity = event << shift,
		.in_use = event << shift | all_modes,
	};
	return counter < (number == counter ? MAX_COUNTERS : 2);
}

/* Linux drops the 0x400 flag without a word, and would count the even counter's event. */
static bool mips_perf(const struct pmudb_cpu *cpu, const struct pmudb_request *request,
		      struct pmudb_perf *perf)
{
	uint64_t number = perf->config & ~(uint64_t)PMUDB_MIPS_ODD_FLAG;

	(void)cpu;
	(void)request;
	perf->config = number | (perf->config & PMUDB_MIPS_ODD_FLAG ? PERF_ODD_COUNTER : 0);
	return number < PERF_ODD_COUNTER;
}

/* The few numbers that mean the same on even and odd counters are listed for both. */
uint64_t pmudb__mips_raw(const struct pmudb_cpu *cpu, uint64_t config, uint64_t *code)
{
	const struct pmudb_kind_info *info = pmudb_kind_info(cpu->kind);

	*code = config & ~(uint64_t)info->perf_odd_flag;
	if (*code >> info->event_bits)
		return 0;
	if (!info->odd_flag || pmudb_find_code(cpu, *code, 1))
		return cpu->counters;
	if (*code == config)
		return cpu->counters & EVEN_COUNTERS;
	*code |= info->odd_flag;
	return cpu->counters & EVEN_COUNTERS << 1;
}

void pmudb__mips(struct pmu_kind *kind, enum pmudb_kind layout)
{
	kind->info = &standard_infos[layout - PMUDB_KIND_MIPS];
	kind->fields = pmudb__mips_fields;
	kind->overflow_bit = 31;
	kind->bounded_period = true;
	if (layout == PMUDB_KIND_MIPS_LINUX) {
		kind->perf = mips_perf;
		kind->label_bits = PMUDB_MIPS_ODD_FLAG;
		kind->restricted_first = true;
	}
}

void pmudb__mips_other(struct pmu_kind *kind, enum pmudb_kind layout)
{
	pmudb__mips(kind, PMUDB_KIND_MIPS);
	kind->info = &other_infos[layout - PMUDB_KIND_LOONGSON2];
	if (layout == PMUDB_KIND_VR5500) {
		kind->overflow_bit = 32;
	} else if (layout == PMUDB_KIND_LOONGSON2) {
		kind->place = pmudb__place_sharing_modes;
		kind->label_bits = LOONGSON2_COUNTER;
	}
}

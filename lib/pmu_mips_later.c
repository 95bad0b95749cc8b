/* The MIPS cores that Linux drives by other rules than the 24K's. The control word is the same. */
#include "pmu.h"

#define BMIPS_THREAD_0	  (1U << 12)
#define BMIPS_EVENT	  (0x7fU << 5)
#define BMIPS_COUNT_BY_TC (1U << 30)

#define CORE(bits)                                                                  \
	.abilities = PMU_USUAL_ABILITIES | PMUDB_HAS_POLLING, .event_bits = (bits), \
	.most_counters = 4
#define PAIRED_CORE(bits) CORE(bits), .odd_flag = PMUDB_MIPS_ODD_FLAG, .perf_odd_flag = 1U << (bits)

/* From PMUDB_KIND_P5600 on. No source gives the width of a flat core's counters. */
static const struct later_core {
	struct pmudb_kind_info info;
	uint16_t highest; /* Of the event numbers that Linux takes. */
	uint8_t overflow_bit;
} cores[] = {
	{ { "p5600", PAIRED_CORE(8) }, 0xff, 31 },
	{ { "bmips5000", PAIRED_CORE(7) }, 0x7f, 31 },
	{ { "mips-flat", CORE(8) }, 0xff, 0 },
	{ { "octeon", CORE(7) }, 0x3a, 63 },
	{ { "octeon2", CORE(7) }, 0x42, 63 },
	{ { "octeon3", CORE(7) }, 0x5f, 63 },
	{ { "loongson3a1000", PAIRED_CORE(7) }, 0x7f, 63 },
	{ { "loongson3a2000", CORE(10) }, 573, 47 },
};

static bool is_octeon_gap(uint64_t number)
{
	const uint64_t gaps = BIT(0) | BIT(0xf) | BIT(0x1e) | BIT(0x1f) | BIT(0x2f) | BIT(0x34) |
			      BIT(0x3e) | BIT(0x3f);

	return number < 64 && gaps & BIT(number);
}

/* Each unit's events start at a multiple of 64, and these are how many there are. */
static bool is_loongson_gap(uint64_t number)
{
	static const uint8_t counts[] = { 28, 26, 36, 8, 19, 41 };

	return !number || (number >> 6 < sizeof(counts) && (number & 63) >= counts[number >> 6]);
}

static bool linux_takes(const struct pmudb_cpu *cpu, uint64_t number)
{
	if (number > cores[cpu->kind - PMUDB_KIND_P5600].highest)
		return false;
	if (cpu->kind >= PMUDB_KIND_OCTEON && cpu->kind <= PMUDB_KIND_OCTEON3)
		return !is_octeon_gap(number);
	return cpu->kind != PMUDB_KIND_LOONGSON3A2000 || !is_loongson_gap(number);
}

static bool later_perf(const struct pmudb_cpu *cpu, const struct pmudb_request *request,
		       struct pmudb_perf *perf)
{
	const struct pmudb_kind_info *info = &cores[cpu->kind - PMUDB_KIND_P5600].info;
	uint64_t number = perf->config & ~(uint64_t)info->odd_flag;

	(void)request;
	perf->config = number | (perf->config & info->odd_flag ? info->perf_odd_flag : 0);
	return linux_takes(cpu, number);
}

static uint64_t later_raw(const struct pmudb_cpu *cpu, uint64_t config, uint64_t *code)
{
	uint64_t counters = pmudb__mips_raw(cpu, config, code);

	return counters && linux_takes(cpu, *code & ~(uint64_t)PMUDB_MIPS_ODD_FLAG) ? counters : 0;
}

/* Bits 12 and 13 choose the threads to count, where other cores have more of the event. */
static size_t bmips_fields(const struct pmu_slot *slot, struct pmu_field *fields)
{
	size_t count = pmudb__mips_fields(slot, fields);

	fields->value |= BMIPS_THREAD_0 | BMIPS_COUNT_BY_TC;
	fields->in_use ^= fields->identity ^ BMIPS_EVENT;
	fields->identity = BMIPS_EVENT;
	return count;
}

void pmudb__mips_later(struct pmu_kind *kind, enum pmudb_kind number)
{
	const struct later_core *core = &cores[number - PMUDB_KIND_P5600];

	kind->info = &core->info;
	kind->fields = number == PMUDB_KIND_BMIPS5000 ? bmips_fields : pmudb__mips_fields;
	kind->perf = later_perf;
	kind->raw = later_raw;
	kind->label_bits = core->info.odd_flag;
	kind->restricted_first = core->info.odd_flag;
	kind->overflow_bit = core->overflow_bit;
	kind->bounded_period = core->overflow_bit;
}

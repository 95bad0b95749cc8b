/* Which code serves which kind of PMU. */
#include "pmu.h"

/* A program that measures only the machine that it runs on needs no other architecture's kinds. */
#if defined(PMUDB_OWN_KINDS) && defined(__mips__)
#define PMUDB_KINDS                                                                          \
	(SPAN(PMUDB_KIND_RAW, PMUDB_KIND_LINUX) | SPAN(PMUDB_KIND_MIPS, PMUDB_KIND_VR5500) | \
	 SPAN(PMUDB_KIND_P5600, PMUDB_KIND_LOONGSON3A2000))
#endif

/* Firmware can build in fewer kinds: bit n is kind n. A CPU of another kind fits nothing. */
#ifndef PMUDB_KINDS
#define PMUDB_KINDS UINT32_MAX
#endif

static enum pmudb_rule refuse_all(const struct pmu_set *set, struct pmudb_placement *placements)
{
	(void)set;
	(void)placements;
	return PMUDB_RULE_COUNTERS;
}

/* A constant for the kinds that are left out, so that the linker can drop their files. */
#define SPAN(first, last)  ((2U << (last)) - (1U << (first)))
#define AMONG(first, last) ((PMUDB_KINDS)&SPAN(first, last) & 1U << number)
#define IS(only)	   AMONG(only, only)

static bool fill_kind(unsigned number, struct pmu_kind *kind)
{
	*kind = (struct pmu_kind){ 0 };
	if (number >= 32)
		return false;
	if (number == PMUDB_KIND_NONE)
		pmudb__none(kind);
	else if (AMONG(PMUDB_KIND_RAW, PMUDB_KIND_LINUX))
		pmudb__plain(kind, number);
	else if (IS(PMUDB_KIND_X86))
		pmudb__x86(kind);
	else if (AMONG(PMUDB_KIND_MIPS, PMUDB_KIND_MIPS_LINUX))
		pmudb__mips(kind, number);
	else if (AMONG(PMUDB_KIND_LOONGSON2, PMUDB_KIND_VR5500))
		pmudb__mips_other(kind, number);
	else if (AMONG(PMUDB_KIND_P5600, PMUDB_KIND_LOONGSON3A2000))
		pmudb__mips_later(kind, number);
	else if (IS(PMUDB_KIND_POWER6))
		pmudb__power6(kind);
	else if (IS(PMUDB_KIND_POWER_GROUPS))
		pmudb__power_groups(kind);
	else if (IS(PMUDB_KIND_HEXAGON))
		pmudb__hexagon(kind);
	else if (AMONG(PMUDB_KIND_TESLA, PMUDB_KIND_KEPLER))
		pmudb__nvidia(kind, number);
	else if (IS(PMUDB_KIND_S390))
		pmudb__s390(kind);
	return kind->info;
}

void pmudb__kind_of(const struct pmudb_cpu *cpu, struct pmu_kind *kind)
{
	if (fill_kind(cpu->kind, kind))
		return;
	pmudb__none(kind);
	kind->place = refuse_all;
}

const struct pmudb_kind_info *pmudb_kind_info(unsigned kind)
{
	struct pmu_kind filled;

	fill_kind(kind, &filled);
	return filled.info;
}

bool pmudb_has(const struct pmudb_cpu *cpu, enum pmudb_ability ability)
{
	const struct pmudb_kind_info *info = pmudb_kind_info(cpu->kind);

	return info && info->abilities & ability;
}

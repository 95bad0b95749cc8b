/* The kinds that have only counter masks, and perhaps a perf encoding. */
#include "pmu.h"

#define LINUX_TYPE_SHIFT 24

/* From PMUDB_KIND_RAW on. */
static const struct pmudb_kind_info plain_infos[] = {
	{ "raw", "arm/arm64/aarch64/", .abilities = PMU_USUAL_ABILITIES },
	{ "linux", .abilities = PMU_USUAL_ABILITIES | PMUDB_HAS_PERF_TYPES },
};

static bool raw_perf(const struct pmudb_cpu *cpu, const struct pmudb_request *request,
		     struct pmudb_perf *perf)
{
	if (cpu->kind == PMUDB_KIND_LINUX) {
		perf->type = (uint32_t)(perf->config >> LINUX_TYPE_SHIFT);
		perf->config &= BIT(LINUX_TYPE_SHIFT) - 1;
	}
	/* Nothing says where a unit mask would go. */
	return !request->unit_mask;
}

void pmudb__plain(struct pmu_kind *kind, enum pmudb_kind encoding)
{
	kind->info = &plain_infos[encoding - PMUDB_KIND_RAW];
	kind->perf = raw_perf;
}

void pmudb__none(struct pmu_kind *kind)
{
	static const struct pmudb_kind_info info = { "none", .abilities = PMUDB_HAS_INTERRUPTS };

	kind->info = &info;
}

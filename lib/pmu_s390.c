/*
 * IBM Z's counter facility. Each event has a counter of its own, which only counts: Linux refuses
 * to sample it, or to leave out the kernel or the user.
 */
#include "pmu.h"

static bool s390_perf(const struct pmudb_cpu *cpu, const struct pmudb_request *request,
		      struct pmudb_perf *perf)
{
	/* PERF_TYPE_RAW belongs to the sampling facility. */
	perf->type = PMUDB_PERF_TYPE_OF_DEVICE;
	return cpu->device && !request->unit_mask;
}

void pmudb__s390(struct pmu_kind *kind)
{
	static const struct pmudb_kind_info info = { .name = "s390",
						     .abilities = PMUDB_HAS_RULES,
						     .usual_counters = PMUDB_MAX_COUNTERS };

	kind->info = &info;
	kind->perf = s390_perf;
}

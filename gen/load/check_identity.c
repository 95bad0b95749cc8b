/* What a cpu file claims must be possible for its kind of PMU, and true of its events. */
#include <inttypes.h>

#include "loader.h"
#include "pmu.h"

void check_counters(struct loader *loader)
{
	const struct identity *identity = &loader->model.identity;
	const struct pmudb_kind_info *kind = model_kind(&loader->model);
	uint64_t count = identity->counter_count;
	uint64_t fixed = identity->fixed_counters;
	unsigned fewest = kind->fewest_counters ? kind->fewest_counters : 1;
	unsigned most = kind->most_counters ? kind->most_counters : PMUDB_MAX_COUNTERS;

	if (identity->counters_at && (count < fewest || count > most))
		diagnose(loader, identity->counters_at, DIAG_BAD_VALUE,
			 "a PMU of kind %s has %s %u counter%s", kind->name,
			 fewest == most ? "exactly"
			 : count > most ? "at most"
					: "at least",
			 count > most ? most : fewest, count > most || fewest > 1 ? "s" : "");
	else if (identity->fixed_at && kind->fixed_counters && fixed != kind->fixed_counters)
		diagnose(loader, identity->fixed_at, DIAG_BAD_VALUE,
			 "a PMU of kind %s has its own fixed counters; leave this out", kind->name);
	else if (identity->fixed_at && fixed & ~low_bits(count))
		diagnose(loader, identity->fixed_at, DIAG_BAD_VALUE,
			 "counter %u is fixed, but there are only counters 0 to %" PRIu64,
			 lowest_bit(fixed & ~low_bits(count)), count - 1);
}

void check_default_spec(struct loader *loader, const struct pmudb_cpu *cpu)
{
	struct text spec = loader->model.identity.default_spec;
	struct pmudb_request request;
	enum pmudb_status status = pmudb_parse_spec(cpu, spec.start, spec.length, &request);
	struct pmu_kind kind;

	/* Where Linux drives the PMU, its generic CYCLES can stand in for an event of the CPU's. */
	pmudb__kind_of(cpu, &kind);
	if (!request.event && kind.perf &&
	    (text_is(spec, "cycles") || text_starts_with(spec, "cycles:")))
		return;
	if (status != PMUDB_OK)
		diagnose(loader, spec.start, request.event ? DIAG_BAD_VALUE : DIAG_UNKNOWN_EVENT,
			 "the default '%.*s' cannot be used: %s", TEXT_ARGS(spec),
			 pmudb_status_text(status));
}

/* Requests for perf's raw configs, which need not have a name. */
#include "pmu.h"

/* Row 0 of the traits is blank. */
static const struct pmudb_event nameless;

static bool request_named(const struct pmudb_cpu *cpu, uint64_t config,
			  struct pmudb_request *request)
{
	struct pmudb_match match;
	struct pmudb_perf perf;

	if (pmudb_decode_code(cpu, config, &match, 1) != 1)
		return false;
	pmudb_request_match(cpu, &match, request);
	return pmudb_encode_perf(cpu, request, NULL, &perf) == PMUDB_OK && perf.config == config &&
	       !perf.config1 &&
	       (perf.type == PMU_PERF_TYPE_RAW || perf.type == PMUDB_PERF_TYPE_OF_DEVICE);
}

enum pmudb_status pmudb_request_raw(const struct pmudb_cpu *cpu, uint64_t config,
				    struct pmudb_request *request)
{
	struct pmu_kind kind;

	if (request_named(cpu, config, request))
		return PMUDB_OK;

	*request = (struct pmudb_request){
		.event = &nameless, .code = config, .kernel = true, .user = true
	};
	pmudb__kind_of(cpu, &kind);
	if (kind.perf && !pmu_judges_raw(&kind))
		return PMUDB_OK;
	/* Named here and not by its kind, so that firmware links it only along with this file. */
	if (kind.perf)
		request->raw_counters = (uint8_t)(kind.raw ? kind.raw : pmudb__mips_raw)(
			cpu, config, &request->code);
	if (request->raw_counters)
		return PMUDB_OK;
	request->event = NULL;
	return PMUDB_ERR_UNKNOWN_EVENT;
}

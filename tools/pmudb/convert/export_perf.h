/* What the events and the metrics of an export to perf's JSON share. */
#ifndef CONVERT_EXPORT_PERF_H
#define CONVERT_EXPORT_PERF_H

#include <pmudb.h>

#include "json_out.h"
#include "map.h"

struct perf_export {
	const struct pmudb_cpu *cpu;
	struct json_out_array array;
	size_t left_out;
	struct map names; /* From a struct exported_event to the name that was written. */
};

struct exported_event {
	uint64_t config;
	uint64_t event_name;
};

/* Returns false for a request that perf's JSON cannot express. */
bool export_perf_encode(const struct pmudb_cpu *cpu, const struct pmudb_request *request,
			struct pmudb_perf *perf);
void export_perf_set_unit(json_object *object, const struct pmudb_cpu *cpu);
void export_perf_metrics(struct perf_export *export, FILE *report);

#endif

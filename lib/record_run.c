/* A recorder's set from a run, for firmware that has tables and chooses events as it runs. */
#include <pmudb/record.h>

#include "bits.h"
#include "rows.h"

enum pmudb_status pmudb_record_set_of_run(struct pmudb_record_set *set, const struct pmudb_cpu *cpu,
					  const struct pmudb_request *requests,
					  const struct pmudb_run *run)
{
	/* A run that has registers uses only the first eight counters. */
	if (!pmudb_has(cpu, PMUDB_HAS_POLLING) || !run->register_count)
		return PMUDB_ERR_UNSUPPORTED;

	*set = (struct pmudb_record_set){
		.cpu = pmudb_cpu_id(cpu),
		.shared_counter = pmudb_has(cpu, PMUDB_HAS_SHARED_COUNTER),
		.register_count = (uint8_t)run->register_count,
		.event_count = (uint8_t)run->count,
	};
	/* Backwards, so that Hexagon's PMUCFG comes before the writes that clear the counters. */
	for (size_t i = 0; i < run->register_count; i++) {
		const struct pmudb_register *control = &run->registers[run->register_count - 1 - i];

		set->register_numbers[i] = control->number;
		set->register_values[i] = (uint32_t)control->value;
	}
	for (size_t i = 0; i < run->count; i++) {
		set->names[i] = pmudb_event_name(cpu, requests[i].event);
		set->codes[i] = (uint32_t)run->placements[i].code;
		set->counters[i] = (uint8_t)lowest_bit(run->placements[i].counters);
		set->kernel[i] = requests[i].kernel;
		set->user[i] = requests[i].user;
		if (!*set->names[i])
			return PMUDB_ERR_UNKNOWN_EVENT;
	}
	return PMUDB_OK;
}

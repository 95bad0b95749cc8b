/* What is said of one event, in text and in JSON. */
#ifndef PMUDB_DESCRIBE_H
#define PMUDB_DESCRIBE_H

#include <pmudb.h>

#include "json_out.h"

/* Caveats for someone who counts an event, or any event of a CPU. */
struct notes {
	size_t count;
	const char *texts[6];
};

struct notes notes_on_cpu(const struct pmudb_cpu *cpu);
struct notes notes_on_event(const struct pmudb_cpu *cpu, const struct pmudb_event *event);

/* The perf encoding of @event with its default unit mask, if it has one. */
bool describe_perf(const struct pmudb_cpu *cpu, const struct pmudb_event *event,
		   struct pmudb_perf *perf);

/* The counters that count @event on hardware: none for a simulator's event. */
uint64_t describe_hardware(const struct pmudb_cpu *cpu, const struct pmudb_event *event);

json_object *describe_counters(uint64_t counters);
void describe_add_notes(json_object *object, struct notes notes);

/* Add perf_config, and perf_type and perf_config1 where they matter. @perf may be NULL. */
void describe_add_perf(json_object *object, const struct pmudb_perf *perf);

json_object *describe_event(const struct pmudb_cpu *cpu, const struct pmudb_event *event);

#endif

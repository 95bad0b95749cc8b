/* Firmware as one process, which maps the files that the user gave and runs nothing else. */
#ifndef STREAMS_FIRMWARE_H
#define STREAMS_FIRMWARE_H

#include "recorded_machine.h"
#include "tasks/tasks.h"

/* Start it zeroed. */
struct firmware {
	struct recorded_machine *recorded;
	const struct candidate *moved; /* It ran this far from its own addresses. */
	uint64_t distance;
	uint64_t address_mask;
	struct map call_sites; /* By return address. */
	uint64_t chain[3];
};

/* Check the user's files against the stream. Returns NULL, or a message to free. */
char *firmware_open(struct firmware *firmware, struct recorded_machine *recorded);

void firmware_start(const struct firmware *firmware, struct tasks *tasks);

/* Make @record that process's. A sample keeps its caller only if the code bears it out. */
void firmware_adopt(struct firmware *firmware, struct tasks *tasks, struct perf_record *record);

#endif

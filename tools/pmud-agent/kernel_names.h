/* The kernel's functions, each sent before the first sample that needs it. */
#ifndef AGENT_KERNEL_NAMES_H
#define AGENT_KERNEL_NAMES_H

#include "names/modules.h"
#include "uplink.h"

/* Start it with the link. */
struct kernel_names {
	struct link *link;
	struct kallsyms kallsyms;
	uint8_t *sent; /* A bit for each place among the packed names; NULL until they are read. */
	struct modules modules;
	VECTOR(uint64_t) sent_modules; /* By base. */
	struct key_table sent_in_modules;
	bool modules_checked; /* Clear it to have them looked at again. */
};

/* Read all names now. That takes longer than a ring of stack copies lasts. */
void kernel_names_prepare(struct kernel_names *names);

/* Send those of the sample @record. */
void kernel_names_send(struct kernel_names *names, const struct perf_record *record);

void kernel_names_free(struct kernel_names *names);

#endif

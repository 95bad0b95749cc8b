/* What the reader needs to find the right code for a mapping: its build id, or the vDSO itself. */
#ifndef AGENT_PROGRAMS_H
#define AGENT_PROGRAMS_H

#include "uplink.h"

/* Start it with the link. */
struct programs {
	struct link *link;
	struct map files;  /* By path. */
	bool forgot;	   /* They were too many once. */
	bool vdso_sent[2]; /* For tasks of 32 and 64 bits. */
};

/* Send what is new about the mapping @record, which is to follow. */
void programs_send(struct programs *programs, const struct perf_record *record);

void programs_free(struct programs *programs);

#endif

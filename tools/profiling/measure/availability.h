/* Which events of a table this machine can really count. */
#ifndef MEASURE_AVAILABILITY_H
#define MEASURE_AVAILABILITY_H

#include <pmudb.h>

/* Ask the kernel for @event with its default unit mask. Returns NULL, or why not; free that. */
char *availability_check(const struct pmudb_cpu *cpu, const struct pmudb_event *event);

#endif

/* From the names that perf stat prints to our events. */
#ifndef EVAL_PERF_NAMES_H
#define EVAL_PERF_NAMES_H

#include "specs.h"

/* Add the events that @name counts: a raw code, a PMU's config or a name, each with modifiers. */
void perf_name_requests(const struct pmudb_cpu *cpu, const char *name, struct spec_list *requests);

#endif

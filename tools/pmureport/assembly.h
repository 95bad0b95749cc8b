/* A function's instructions, with their samples and source. */
#ifndef PMUREPORT_ASSEMBLY_H
#define PMUREPORT_ASSEMBLY_H

#include <stdio.h>

#include "table.h"

/* Start it zeroed. */
struct assembly {
	struct map listings; /* By function. */
};

/* Disassemble the functions of @table, and merge its rows of addresses by instruction. */
void assembly_prepare(struct assembly *assembly, struct table *table, struct profile *profile);

void assembly_print(FILE *stream, const struct assembly *assembly, const struct table *table,
		    const struct profile *profile);

#endif

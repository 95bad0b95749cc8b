/* Finding the CPUs in the places that the user names. */
#ifndef LOAD_TREE_H
#define LOAD_TREE_H

#include "loader.h"
#include "vector.h"

struct cpu_locations {
	VECTOR(struct cpu_location) list;
};

/* Add the CPUs in @place, sorted by id. Reports a place that has none. */
void tree_scan(struct loader *loader, const char *place, struct cpu_locations *found);

/* Add the CPU with exactly this @id, if @place is a tree that has it. */
bool tree_pick(struct loader *loader, const char *place, const char *id,
	       struct cpu_locations *found);

#endif

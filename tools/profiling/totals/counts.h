/* The samples of one batch, added up by event, thread, CPU and stack. */
#ifndef TOTALS_COUNTS_H
#define TOTALS_COUNTS_H

#include "names/key_table.h"
#include "store/writer.h"
#include "vector.h"

/* Start it zeroed. */
struct counts {
	VECTOR(struct store_count); /* One for each key, then those that wait to be merged. */
	struct key_table keys;
};

void counts_add(struct counts *counts, const struct store_count *count);

/* Move them all to @writer's batch. */
void counts_flush(struct counts *counts, struct store_writer *writer);

void counts_free(struct counts *counts);

#endif

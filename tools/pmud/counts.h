/* The samples of one batch, added up by event, thread, CPU and stack. */
#ifndef PMUD_COUNTS_H
#define PMUD_COUNTS_H

#include "names/key_table.h"
#include "store/writer.h"

/* Start it zeroed. */
struct counts {
	struct store_count *list; /* One for each key, then those that wait to be merged. */
	size_t count;
	size_t capacity;
	struct key_table keys;
};

void counts_add(struct counts *counts, const struct store_count *count);

/* Move them all to @writer's batch. */
void counts_flush(struct counts *counts, struct store_writer *writer);

void counts_free(struct counts *counts);

#endif

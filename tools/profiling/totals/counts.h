/* The samples of one batch, added up by event, thread, CPU and stack. */
#ifndef TOTALS_COUNTS_H
#define TOTALS_COUNTS_H

#include "call_tree.h"

struct batch_count {
	uint64_t address; /* These two stand for the frame while the count has none. */
	struct code_image *image;
	struct store_count count;
};

/* Start it zeroed. */
struct counts {
	VECTOR(struct batch_count); /* One for each key, then those that wait to be merged. */
	struct key_table keys;
};

/* Add @count, whose frame is @leaf. */
void counts_add(struct counts *counts, struct call_tree *tree, struct stack_frame *leaf,
		struct store_count count);

/* Move them all to the store's batch, before any file is swept. */
void counts_flush(struct counts *counts, struct call_tree *tree);

void counts_free(struct counts *counts);

#endif

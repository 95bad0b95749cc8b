/* Between samples SQLite drops out of the cache, so rows go in several times faster in a run. */
#ifndef STORE_WAITING_ROWS_H
#define STORE_WAITING_ROWS_H

#include "write_access.h"

/* Start it zeroed, but for the first three. */
struct waiting_rows {
	struct write_access *access;
	const char *insert;
	size_t columns;
	VECTOR(struct store_value) values; /* With copies of their texts. */
};

/* Add a row of numbers and texts. It is inserted once many wait. */
void waiting_rows_add(struct waiting_rows *rows, const struct store_value *row);

void waiting_rows_insert(struct waiting_rows *rows);

/* Those that still wait are discarded. */
void waiting_rows_free(struct waiting_rows *rows);

#endif

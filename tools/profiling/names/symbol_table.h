/* Named ranges of addresses, which may nest. */
#ifndef NAMES_SYMBOL_TABLE_H
#define NAMES_SYMBOL_TABLE_H

#include <stdbool.h>
#include <stdint.h>

#include "slices.h"
#include "vector.h"

struct symbol {
	uint64_t start;
	uint32_t size;
	uint32_t name; /* An offset in the table's names. */
};

/* Start it zeroed. */
struct symbol_table {
	VECTOR(struct symbol);
	VECTOR(char) names;
	uint32_t *enclosing; /* By symbol: 1 + the last that covers its start. NULL if none nest. */
	struct slices slices;
	bool keeps_rivals; /* Sorting keeps equal ranges whose names differ. */
};

/* Add a symbol whose name is the @length bytes at @name. */
void symbol_table_add(struct symbol_table *table, uint64_t start, uint64_t size, const char *name,
		      size_t length);

/*
 * Make the table ready for searching. Empty ranges go; of equal ranges, the last one added stays.
 * More symbols may be added afterwards, and the table sorted again.
 */
void symbol_table_sort(struct symbol_table *table);

/* The innermost symbol that covers @address, or NULL. */
const struct symbol *symbol_table_find(const struct symbol_table *table, uint64_t address);

/* Of the symbols that cover @address, the last one added; or NULL. */
const struct symbol *symbol_table_find_newest(const struct symbol_table *table, uint64_t address);

/* The innermost again, but NULL unless all that cover @address have one name. */
const struct symbol *symbol_table_find_undisputed(const struct symbol_table *table,
						  uint64_t address);

static inline const char *symbol_name(const struct symbol_table *table, const struct symbol *symbol)
{
	return table->names.items + symbol->name;
}

/* Leaves @table empty. */
void symbol_table_free(struct symbol_table *table);

#endif

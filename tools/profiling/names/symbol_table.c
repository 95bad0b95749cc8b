#include "symbol_table.h"

#include <stdlib.h>
#include <string.h>

#include "heap.h"

/* Real symbols nest two or three deep; a made-up table must not slow every search. */
enum { DEEPEST_NESTING = 64 };

void symbol_table_add(struct symbol_table *table, uint64_t start, uint64_t size, const char *name,
		      size_t length)
{
	size_t offset = table->names.count;

	if (size > UINT32_MAX || length >= UINT32_MAX - offset)
		return;

	*(char *)mempcpy(VECTOR_EXTEND(HEAP, table->names, length + 1), name, length) = '\0';
	*VECTOR_ADD(HEAP, *table) = (struct symbol){ start, (uint32_t)size, (uint32_t)offset };
}

/* Outer ranges come before inner ones; name offsets give the order of adding. */
static int compare_symbols(const void *left, const void *right)
{
	const struct symbol *a = left;
	const struct symbol *b = right;

	if (a->start != b->start)
		return COMPARE(a->start, b->start);
	return a->size != b->size ? COMPARE(b->size, a->size) : COMPARE(a->name, b->name);
}

static bool is_sorted(const struct symbol_table *table)
{
	for (size_t i = 1; i < table->count; i++)
		if (compare_symbols(&table->items[i - 1], &table->items[i]) > 0)
			return false;
	return true;
}

static bool share_a_name(const struct symbol_table *table, const struct symbol *a,
			 const struct symbol *b)
{
	return strcmp(symbol_name(table, a), symbol_name(table, b)) == 0;
}

static void drop_empty_and_repeated(struct symbol_table *table)
{
	size_t kept = 0;

	for (size_t i = 0; i < table->count; i++) {
		const struct symbol *symbol = &table->items[i];
		bool repeated = i + 1 < table->count && symbol[1].start == symbol->start &&
				symbol[1].size == symbol->size &&
				(!table->keeps_rivals || share_a_name(table, symbol, symbol + 1));

		if (symbol->size && !repeated)
			table->items[kept++] = *symbol;
	}
	table->count = kept;
}

/* Of the first @count symbols, which start at or before @address: 1 + the last to cover it. */
static size_t last_covering(const struct symbol_table *table, size_t count, uint64_t address)
{
	for (int depth = 0; count && depth < DEEPEST_NESTING; depth++) {
		if (address - table->items[count - 1].start < table->items[count - 1].size)
			return count;
		count = table->enclosing ? table->enclosing[count - 1] : 0;
	}
	return 0;
}

void symbol_table_sort(struct symbol_table *table)
{
	if (!is_sorted(table))
		slices_sort(table->items, table->count, sizeof(*table->items), compare_symbols);
	drop_empty_and_repeated(table);
	slices_cut(&table->slices, table->items, table->count, sizeof(*table->items));

	free(table->enclosing);
	table->enclosing = NULL;
	for (size_t i = 1; i < table->count; i++) {
		size_t outer = last_covering(table, i, table->items[i].start);

		if (!outer)
			continue;
		if (!table->enclosing)
			table->enclosing = heap_zeroed(table->count, sizeof(*table->enclosing));
		table->enclosing[i] = (uint32_t)outer;
	}
}

const struct symbol *symbol_table_find(const struct symbol_table *table, uint64_t address)
{
	/* A table of one symbol needs no sorting, and so may have no slices. */
	const struct slices *slices = &table->slices;
	const uint32_t *bounds = slices->count ? &slices->bounds[slice_of(slices, address)] : NULL;
	size_t low = bounds ? bounds[0] : 0;
	size_t high = bounds ? bounds[1] : table->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (table->items[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}

	size_t found = last_covering(table, low, address);

	return found ? &table->items[found - 1] : NULL;
}

const struct symbol *symbol_table_find_newest(const struct symbol_table *table, uint64_t address)
{
	const struct symbol *newest = symbol_table_find(table, address);
	size_t at = newest && table->enclosing ? (size_t)(newest - table->items) + 1 : 0;

	for (int depth = 0; at && depth < DEEPEST_NESTING; depth++) {
		at = last_covering(table, table->enclosing[at - 1], address);
		if (at && table->items[at - 1].name > newest->name)
			newest = &table->items[at - 1];
	}
	return newest;
}

const struct symbol *symbol_table_find_undisputed(const struct symbol_table *table,
						  uint64_t address)
{
	const struct symbol *symbol = symbol_table_find(table, address);
	size_t at = symbol && table->enclosing ? (size_t)(symbol - table->items) + 1 : 0;

	for (int depth = 0; at && depth < DEEPEST_NESTING; depth++) {
		at = last_covering(table, table->enclosing[at - 1], address);
		if (at && !share_a_name(table, symbol, &table->items[at - 1]))
			return NULL;
	}
	return symbol;
}

void symbol_table_free(struct symbol_table *table)
{
	free(table->items);
	free(table->names.items);
	free(table->enclosing);
	free(table->slices.bounds);
	*table = (struct symbol_table){ 0 };
}

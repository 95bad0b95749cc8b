/* From the rows as they were found to the rows as they are shown. */
#include <math.h>

#include "length.h"
#include "names.h"
#include "table.h"

/* A bit for each side on which @row has samples. */
static unsigned sides_of(const struct table_row *row, const struct profile *profile)
{
	unsigned sides = 0;

	for (size_t i = 0; i < profile->events.count; i++)
		for (enum side side = 0; side < SIDES; side++)
			sides |=
				amount_is_empty(row_cell(row, profile->events.items[i], side).total)
					? 0
					: 1U << side;
	return sides;
}

static unsigned *sides_of_image(struct map *images, const struct table_row *row)
{
	return OBTAIN(unsigned, images, row->location->image->name, NULL);
}

/*
 * Two builds of a program often have two names. So among images that only one side has, rows go
 * by function alone. The current side is read first, so its rows come first.
 */
static void pair_renamed_images(struct table *table, const struct profile *profile)
{
	struct map images = { 0 }, unpaired = { 0 };
	size_t kept = 0;

	VECTOR_EACH(row, table->rows)
		*sides_of_image(&images, *row) |= sides_of(*row, profile);
	VECTOR_EACH(each, table->rows) {
		struct table_row *row = *each;
		unsigned sides = *sides_of_image(&images, row);
		const uintptr_t key[] = { (uintptr_t)row->location->function->name, row->role };
		struct table_row **partner = OBTAIN(struct table_row *, &unpaired, key, NULL);

		if (sides == 1U << SIDE_BASELINE && *partner) {
			row_add(*partner, row, profile);
			continue;
		}
		if (sides == 1U << SIDE_CURRENT && row->location->function->symbol && !*partner)
			*partner = row;
		table->rows.items[kept++] = row;
	}
	table->rows.count = kept;
}

/* The first event leads; the others order the rows that it cannot tell apart. */
static void rank_row(const struct table *table, struct table_row *row,
		     const struct profile *profile)
{
	for (size_t i = 0; i < profile->events.count; i++) {
		const struct event *event = profile->events.items[i];
		struct cell cell = row_cell(row, event, SIDE_CURRENT);
		double share = row->region
				       ? (double)cell.self.weight
				       : share_of(table_measure(table, cell), event, SIDE_CURRENT);
		double change = table_change(table, row, event);

		/* Rounded as printed, so that of two equal changes the rise comes first. */
		row->rank[i > 0] +=
			table->layout.compares ? (double)(int)(fabs(change) * 100 + 0.5) : share;
		row->rank[2] +=
			table->layout.compares ? change : share_of(cell.self, event, SIDE_CURRENT);
	}
}

static int compare_rows(const void *left, const void *right)
{
	const struct table_row *a = *(void *const *)left, *b = *(void *const *)right;

	if (a->role != b->role)
		return COMPARE(a->role, b->role);
	for (size_t i = 0; i < LENGTH(a->rank); i++)
		if (a->rank[i] != b->rank[i])
			return COMPARE(b->rank[i], a->rank[i]);
	return COMPARE(a->order, b->order);
}

bool table_has_function(const struct table *table, const char *wanted)
{
	VECTOR_EACH(each, table->found.values) {
		const struct table_row *row = *each;

		if (table->layout.annotated || name_matches(row->location->function->name, wanted))
			return true;
	}
	return false;
}

void table_finish(struct table *table, const struct profile *profile)
{
	const struct table_layout *layout = &table->layout;

	VECTOR_EACH(row, table->found.values)
		*VECTOR_ADD(&pool, table->rows) = *row;
	if (layout->compares && (layout->fields & ~FIELD_ROLE) == (FIELD_IMAGE | FIELD_SYMBOL))
		pair_renamed_images(table, profile);
	VECTOR_EACH(row, table->rows)
		rank_row(table, *row, profile);
	VECTOR_SORT(table->rows, compare_rows);
	if (layout->limit && table->rows.count > layout->limit)
		table->rows.count = (size_t)layout->limit;
}

/* From the rows as they were found to the rows as they are shown. */
#include <math.h>

#include "length.h"
#include "names.h"
#include "renamed.h"
#include "table.h"

/* A bit for each side on which @row has samples. */
static unsigned sides_of(const struct table_row *row, const struct profile *profile)
{
	unsigned sides = 0;

	VECTOR_EACH(event, profile->events)
		for (enum side side = 0; side < SIDES; side++)
			if (!amount_is_empty(row_cell(row, *event, side).total))
				sides |= 1U << side;
	return sides;
}

/* The current side is read first, so its rows come first. */
static void pair_renamed_images(struct table *table, const struct profile *profile)
{
	struct renamed renamed = { 0 };
	size_t kept = 0;

	VECTOR_EACH(row, table->rows)
		*renamed_sides(&renamed, (*row)->location->image->name) |= sides_of(*row, profile);
	VECTOR_EACH(row, table->rows) {
		const struct location *location = (*row)->location;
		const struct renamed_key key = { location->image->name, location->function->name,
						 (*row)->role };
		struct table_row *partner = renamed_partner(&renamed, key);

		if (location->function->symbol)
			renamed_offer(&renamed, key, *row);
		if (partner)
			row_add(partner, *row, profile);
		else
			table->rows.items[kept++] = *row;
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

#include "annotate.h"

#include <inttypes.h>

#include "heading.h"
#include "printable.h"
#include "source_file.h"
#include "text_report.h"

/* The lines shown on each side of one that has samples. */
enum { CONTEXT = 5 };

/* The rows of one function in one file. */
struct source_listing {
	VECTOR(const struct table_row *) rows;
	const struct table *table;
	const struct profile *profile;
	struct text_table lines;
	const struct source_file *source;
	uint64_t last_shown;
};

static void add_row(struct source_listing *listing, const struct table_row *row, const char *number,
		    const char *text)
{
	text_add_numbers(&listing->lines, listing->table, listing->profile, row);
	table_format(&listing->lines, "%5s", number);
	table_text(&listing->lines, text ? text : "");
}

/* False if there is neither a row nor source to show. */
static bool add_line(struct source_listing *listing, uint64_t number, const struct table_row *row)
{
	const char *text = source_file_line(listing->source, number);

	if (!text && !row)
		return false;
	if (listing->source->lines.count && listing->last_shown && number > listing->last_shown + 1)
		add_row(listing, NULL, "...", NULL);
	add_row(listing, row, pool_format("%" PRIu64, number), text);
	listing->last_shown = number;
	return true;
}

static void add_context(struct source_listing *listing, uint64_t first, uint64_t end)
{
	uint64_t number = first > listing->last_shown ? first : listing->last_shown + 1;

	while (number < end && add_line(listing, number, NULL))
		number++;
}

static void add_lines(struct source_listing *listing)
{
	for (size_t i = 0; i < listing->rows.count; i++) {
		uint64_t number = listing->rows.items[i]->line->number;
		uint64_t next = i + 1 < listing->rows.count
					? listing->rows.items[i + 1]->line->number
					: UINT64_MAX;

		add_context(listing, number > CONTEXT ? number - CONTEXT : 1, number);
		add_line(listing, number, listing->rows.items[i]);
		if (number)
			add_context(listing, number + 1,
				    next - number > CONTEXT ? number + CONTEXT + 1 : next);
	}
}

static int compare_lines(const void *left, const void *right)
{
	const struct table_row *a = *(void *const *)left, *b = *(void *const *)right;

	return COMPARE(a->line->number, b->line->number);
}

static void print_listing(FILE *stream, struct source_listing *listing)
{
	const struct table_row *first = listing->rows.items[0];
	const char *file = first->line->file;

	listing->source = source_file_read(listing->profile, file);
	fputc('\n', stream);
	printable_print(stream, "%s in %s, %s%s\n", first->line->name, first->location->image->name,
			file ? file : "with no source lines", listing->source->caveat);
	listing->lines = text_begin(listing->table, listing->profile, 2);
	table_text(&listing->lines, " Line");
	table_text(&listing->lines, "Source");
	VECTOR_SORT(listing->rows, compare_lines);
	add_lines(listing);
	table_print(&listing->lines, stream);
}

void annotate_print(FILE *stream, const struct table *table, const struct profile *profile)
{
	struct map listings = { 0 };

	VECTOR_EACH(row, table->rows) {
		const struct image *image = (*row)->location->image;
		const void *key[] = { table->layout.compares ? (const void *)image->name : image,
				      (*row)->line->name, (*row)->line->file };
		struct source_listing *listing =
			OBTAIN(struct source_listing, &listings, key, NULL);

		listing->table = table;
		listing->profile = profile;
		*VECTOR_ADD(&pool, listing->rows) = *row;
	}
	heading_print(stream, profile);
	VECTOR_EACH(listing, listings.values)
		print_listing(stream, *listing);
}

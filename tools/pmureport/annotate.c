#include "annotate.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "heading.h"
#include "heap.h"
#include "printable.h"
#include "text_report.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The lines shown on each side of one that has samples. */
enum { CONTEXT = 5 };

/* The rows of one function in one file. */
struct source_listing {
	VECTOR(const struct row *) rows;
	const struct table *table;
	const struct profile *profile;
	struct text_table lines;
	FILE *source;
	char *text;
	size_t capacity;
	uint64_t lines_read;
	uint64_t last_shown;
};

static FILE *open_under(const char *folder, const char *path)
{
	int fd = open_regular_file(pool_format("%s%s", folder, path));

	return fd < 0 ? NULL : heap_check(fdopen(fd, "r"));
}

/* A checkout elsewhere has only the end of the compiler's path; the longest end wins. */
static FILE *open_source(const char *file, const struct cli_texts *folders,
			 const struct cli_texts *sysroots)
{
	const char *rooted = pool_format("/%s", file);
	FILE *source = NULL;

	for (const char *end = rooted; end; end = strchr(end + 1, '/'))
		for (size_t i = 0; !source && i < folders->list.count; i++)
			source = open_under(folders->list.items[i], end);
	for (size_t i = 0; !source && i < sysroots->list.count; i++)
		source = open_under(sysroots->list.items[i], rooted);
	return source ? source : open_under("", file);
}

/* The text of line @number, which must be past the last one asked for; or NULL. */
static const char *source_line(struct source_listing *listing, uint64_t number)
{
	if (!listing->source || !number)
		return NULL;
	for (; listing->lines_read < number; listing->lines_read++)
		if (getline(&listing->text, &listing->capacity, listing->source) < 0)
			return NULL;

	char *text = listing->text;

	text[strcspn(text, "\r\n")] = '\0';
	if (number == 1 && strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
		text += strlen(BYTE_ORDER_MARK);
	return text;
}

/* Tab stops count from the start of the source, not from that of our line. */
static const char *expand_tabs(const char *text)
{
	for (const char *tab; (tab = strchr(text, '\t'));) {
		int column = (int)(tab - text);

		text = pool_format("%.*s%*s%s", column, text, 8 - column % 8, "", tab + 1);
	}
	return text;
}

static void add_row(struct source_listing *listing, const struct row *row, const char *number,
		    const char *text)
{
	text_add_numbers(&listing->lines, listing->table, listing->profile, row);
	table_format(&listing->lines, "%5s", number);
	table_text(&listing->lines, text ? expand_tabs(text) : "");
}

/* False if there is neither a row nor source to show. */
static bool add_line(struct source_listing *listing, uint64_t number, const struct row *row)
{
	const char *text = source_line(listing, number);

	if (!text && !row)
		return false;
	if (listing->source && listing->last_shown && number > listing->last_shown + 1)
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

static const char *caveat(const struct source_listing *listing, const char *file)
{
	int64_t recorded = profile_summary(listing->profile, SIDE_CURRENT).started / NANOSECONDS;
	struct stat status;

	if (!file)
		return "";
	if (!listing->source)
		return " (not found: --source-dir can lead to it)";
	if (fstat(fileno(listing->source), &status) == 0 && status.st_mtime > recorded)
		return " (newer than the recording: its lines may have moved)";
	return "";
}

static int compare_lines(const void *left, const void *right)
{
	const struct row *a = *(void *const *)left, *b = *(void *const *)right;

	return COMPARE(a->line->number, b->line->number);
}

static void print_listing(FILE *stream, struct source_listing *listing,
			  const struct cli_texts *source_folders)
{
	const struct row *first = listing->rows.items[0];
	const char *file = first->line->file;

	if (file)
		listing->source = open_source(file, source_folders,
					      &listing->profile->places.search.sysroots);
	fputc('\n', stream);
	printable_print(stream, "%s in %s, %s%s\n", first->line->name, first->location->image->name,
			file ? file : "with no source lines", caveat(listing, file));
	listing->lines = text_begin(listing->table, listing->profile, 2);
	table_text(&listing->lines, " Line");
	table_text(&listing->lines, "Source");
	VECTOR_SORT(listing->rows, compare_lines);
	add_lines(listing);
	table_print(&listing->lines, stream);
	if (listing->source)
		fclose(listing->source);
	free(listing->text);
}

void annotate_print(FILE *stream, const struct table *table, const struct profile *profile,
		    const struct cli_texts *source_folders)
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
		print_listing(stream, *listing, source_folders);
}

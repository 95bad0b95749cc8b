#include "annotate.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "heading.h"
#include "heap.h"
#include "terminal.h"
#include "text_report.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The lines shown on each side of one that has samples. */
enum { CONTEXT = 5 };

/* The rows of one function in one file. */
struct listing {
	struct list rows;
	const struct table *table;
	const struct profile *profile;
	FILE *stream;
	FILE *source;
	char *text;
	size_t capacity;
	uint64_t lines_read;
	uint64_t last_shown;
};

static FILE *open_under(const char *folder, const char *path)
{
	int fd = open_regular_file(pool_take(heap_format("%s%s", folder, path)));

	return fd < 0 ? NULL : heap_check(fdopen(fd, "r"));
}

/* A checkout elsewhere has only the end of the compiler's path; the longest end wins. */
static FILE *open_source(const char *file, const struct list *folders, const struct list *sysroots)
{
	const char *rooted = pool_take(heap_format("/%s", file));
	FILE *source = NULL;

	for (const char *end = rooted; end; end = strchr(end + 1, '/'))
		for (size_t i = 0; !source && i < folders->count; i++)
			source = open_under(folders->items[i], end);
	for (size_t i = 0; !source && i < sysroots->count; i++)
		source = open_under(sysroots->items[i], rooted);
	return source ? source : open_under("", file);
}

/* The text of line @number, which must be past the last one asked for; or NULL. */
static const char *source_line(struct listing *listing, uint64_t number)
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
static void print_source(FILE *stream, const char *text)
{
	for (size_t column = 0; *text; text++) {
		if (*text == '\t')
			column += (size_t)fprintf(stream, "%*s", (int)(8 - column % 8), "");
		else
			column += fputc(*text, stream) != EOF;
	}
}

/* False if there is neither a row nor source to show. */
static bool print_line(struct listing *listing, uint64_t number, const struct row *row)
{
	const char *text = source_line(listing, number);

	if (!text && !row)
		return false;
	if (listing->source && listing->last_shown && number > listing->last_shown + 1) {
		text_print_numbers(listing->stream, listing->table, listing->profile, NULL);
		fprintf(listing->stream, " %6s\n", "...");
	}
	text_print_numbers(listing->stream, listing->table, listing->profile, row);
	fprintf(listing->stream, " %6" PRIu64 "%s", number, text && *text ? "  " : "");
	print_source(listing->stream, printable(text ? text : ""));
	fputc('\n', listing->stream);
	listing->last_shown = number;
	return true;
}

static void print_context(struct listing *listing, uint64_t first, uint64_t end)
{
	uint64_t number = first > listing->last_shown ? first : listing->last_shown + 1;

	while (number < end && print_line(listing, number, NULL))
		number++;
}

static uint64_t number_of(const struct list *rows, size_t index)
{
	return index < rows->count ? ((struct row *)rows->items[index])->line->number : UINT64_MAX;
}

static void print_lines(struct listing *listing)
{
	for (size_t i = 0; i < listing->rows.count; i++) {
		uint64_t number = number_of(&listing->rows, i);
		uint64_t next = number_of(&listing->rows, i + 1);

		print_context(listing, number > CONTEXT ? number - CONTEXT : 1, number);
		print_line(listing, number, listing->rows.items[i]);
		if (number)
			print_context(listing, number + 1,
				      next - number > CONTEXT ? number + CONTEXT + 1 : next);
	}
}

static const char *caveat(const struct listing *listing, const char *file)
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

static void print_listing(struct listing *listing, const struct list *source_folders)
{
	const struct row *first = listing->rows.items[0];
	const char *file = first->line->file;

	if (file)
		listing->source = open_source(file, source_folders,
					      &listing->profile->places.search.sysroots);
	fprintf(listing->stream, "\n%s in %s, %s%s\n", printable(first->line->name),
		printable(first->location->image->name),
		file ? printable(file) : "with no source lines", caveat(listing, file));
	text_print_number_titles(listing->stream, listing->table, listing->profile);
	fprintf(listing->stream, " %6s  Source\n", "Line");
	list_sort(&listing->rows, compare_lines);
	print_lines(listing);
	if (listing->source)
		fclose(listing->source);
	free(listing->text);
}

void annotate_print(FILE *stream, const struct table *table, const struct profile *profile,
		    const struct list *source_folders)
{
	struct map listings = { 0 };

	for (size_t i = 0; i < table->rows.count; i++) {
		struct row *row = table->rows.items[i];
		const struct image *image = row->location->image;
		const void *key[] = { table->layout.compares ? (const void *)image->name : image,
				      row->line->name, row->line->file };

		list_add(map_obtain(&listings, key, sizeof(key), sizeof(struct list), NULL), row);
	}

	heading_print(stream, profile);
	for (size_t i = 0; i < listings.values.count; i++) {
		struct listing listing = { .rows = *(struct list *)listings.values.items[i],
					   .table = table,
					   .profile = profile,
					   .stream = stream };

		print_listing(&listing, source_folders);
	}
}

#include "text_table.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "heap.h"
#include "printable.h"

#define GAP 2
/* One very long name should not push every other row aside. */
#define WIDEST_COLUMN	  64
#define NARROWEST_WRAPPED 24

void table_text(struct text_table *table, const char *text)
{
	size_t length = strlen(text);
	size_t width = printable_width(text, length);
	size_t column = table->cell_count++ % table->columns;

	if (!table->widths)
		table->widths = heap_zeroed(table->columns, sizeof(size_t));
	if (width > table->widths[column] && width <= WIDEST_COLUMN)
		table->widths[column] = width;

	char *cell = memcpy(VECTOR_EXTEND(HEAP, table->cells, length + 1), text, length + 1);

	while ((cell = strchr(cell, '\t')))
		*cell = ' ';
}

void table_format(struct text_table *table, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	int length = vasprintf(&text, format, args);
	va_end(args);

	table_text(table, heap_check(length < 0 ? NULL : text));
	free(text);
}

void table_header(struct text_table *table, const char *titles)
{
	while (*titles) {
		size_t length = strcspn(titles, " ");

		table_format(table, "%.*s", (int)length, titles);
		titles += length + (titles[length] == ' ');
	}
}

void table_hex(struct text_table *table, uint64_t value)
{
	char text[24];

	snprintf(text, sizeof(text), "0x%" PRIx64, value);
	table_text(table, text);
}

void table_number(struct text_table *table, uint64_t value)
{
	char text[24];

	snprintf(text, sizeof(text), "%" PRIu64, value);
	table_text(table, text);
}

static void pad(FILE *stream, size_t count)
{
	while (count--)
		putc_unlocked(' ', stream);
}

static size_t terminal_width(FILE *stream)
{
	struct winsize size;

	return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col
									    : SIZE_MAX;
}

static void print_wrapped(FILE *stream, const char *text, size_t length, size_t margin,
			  size_t width)
{
	size_t room = width > margin + NARROWEST_WRAPPED ? width - margin - 1 : SIZE_MAX;
	const char *space;

	while (length > room && (space = memrchr(text, ' ', room + 1))) {
		printable_write(stream, text, (size_t)(space - text));
		putc_unlocked('\n', stream);
		pad(stream, margin);
		length -= (size_t)(space + 1 - text);
		text = space + 1;
	}
	printable_write(stream, text, length);
}

void table_print(struct text_table *table, FILE *stream)
{
	const char *cell = table->cells.items;
	size_t width = terminal_width(stream);
	size_t margin = table->indent;
	size_t owed = table->indent; /* Spaces are printed only once something follows them. */

	for (size_t i = 0; i < table->cell_count; i++) {
		size_t column = i % table->columns;
		size_t length = strlen(cell);
		bool last = column + 1 == table->columns;
		bool right = column >= table->first_right && column < table->end_right;
		size_t filled = last && !right ? 0 : printable_width(cell, length);
		size_t slack = filled < table->widths[column] ? table->widths[column] - filled : 0;

		owed += right ? slack : 0;
		if (length) {
			pad(stream, owed);
			owed = 0;
		}
		print_wrapped(stream, cell, length, margin, last ? width : SIZE_MAX);
		owed += GAP + (right ? 0 : slack);
		margin += GAP + table->widths[column];
		if (last) {
			putc_unlocked('\n', stream);
			margin = owed = table->indent;
		}
		cell += length + 1;
	}
	free(table->widths);
	free(table->cells.items);
}

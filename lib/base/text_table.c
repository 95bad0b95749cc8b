#include "text_table.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "heap.h"
#include "printable.h"
#include "text_value.h"

#define GAP 2
/* One very long name should not push every other row aside. */
#define WIDEST_COLUMN	  64
#define NARROWEST_WRAPPED 24

struct cell_size {
	uint32_t length;
	uint32_t width;
};

static void add_cell(struct text_table *table, const char *text, size_t length, size_t width)
{
	size_t column = table->cell_count++ % table->columns;
	struct cell_size size = { (uint32_t)length, (uint32_t)width };
	char *cell = VECTOR_EXTEND(HEAP, table->cells, sizeof(size) + length);

	if (!table->widths)
		table->widths = heap_zeroed(table->columns, sizeof(size_t));
	if (width > table->widths[column] && width <= WIDEST_COLUMN)
		table->widths[column] = width;
	memcpy(mempcpy(cell, &size, sizeof(size)), text, length);
}

void table_text(struct text_table *table, const char *text)
{
	size_t length = strlen(text);
	char *shown;

	if (printable_ascii_span(text, length) == length) {
		add_cell(table, text, length, length);
		return;
	}

	FILE *memory = heap_check(open_memstream(&shown, &length));

	printable_write(memory, text, strlen(text));
	fclose(memory);
	for (char *tab = heap_check(shown); (tab = strchr(tab, '\t'));)
		*tab = ' ';
	add_cell(table, shown, length, printable_width(shown, length));
	free(shown);
}

void table_format(struct text_table *table, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *text = heap_format_list(format, args);
	va_end(args);

	table_text(table, text);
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

static inline void add_digits(struct text_table *table, uint64_t value, unsigned base)
{
	char room[TEXT_NUMBER_BYTES];
	struct text digits = text_from_number(room + sizeof(room), value, base);

	add_cell(table, digits.start, digits.length, digits.length);
}

void table_hex(struct text_table *table, uint64_t value)
{
	add_digits(table, value, 16);
}

void table_number(struct text_table *table, uint64_t value)
{
	add_digits(table, value, 10);
}

static size_t terminal_width(FILE *stream)
{
	struct winsize size;

	return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col
									    : SIZE_MAX;
}

struct table_line {
	VECTOR(char) bytes;
};

static void put(struct table_line *line, size_t spaces, const char *text, size_t length)
{
	char *end = VECTOR_EXTEND(HEAP, line->bytes, spaces + length);

	memcpy((char *)memset(end, ' ', spaces) + spaces, text, length);
}

static void put_wrapped(struct table_line *line, size_t spaces, struct text text, size_t margin,
			size_t width)
{
	size_t room = width > margin + NARROWEST_WRAPPED ? width - margin - 1 : SIZE_MAX;
	const char *space;

	for (; text.length > room && (space = memrchr(text.start, ' ', room + 1));
	     spaces = margin) {
		put(line, spaces, text.start, (size_t)(space - text.start));
		put(line, 0, "\n", 1);
		text = text_after(text, (size_t)(space + 1 - text.start));
	}
	put(line, spaces, text.start, text.length);
}

void table_print(struct text_table *table, FILE *stream)
{
	struct table_line line = { 0 };
	const char *next = table->cells.items;
	size_t width = terminal_width(stream);
	size_t margin = table->indent;
	size_t owed = table->indent; /* Spaces are printed only once something follows them. */
	size_t column = 0;

	for (size_t i = 0; i < table->cell_count; i++) {
		struct cell_size cell;

		memcpy(&cell, next, sizeof(cell));
		next += sizeof(cell);

		size_t widest = table->widths[column];
		size_t slack = cell.width < widest ? widest - cell.width : 0;
		size_t before =
			column >= table->first_right && column < table->end_right ? slack : 0;
		bool last = ++column == table->columns;

		owed += before;
		if (cell.length) {
			put_wrapped(&line, owed, (struct text){ next, cell.length }, margin,
				    last ? width : SIZE_MAX);
			owed = 0;
		}
		next += cell.length;
		owed += GAP + slack - before;
		margin += GAP + widest;
		if (last) {
			*VECTOR_ADD(HEAP, line.bytes) = '\n';
			fwrite_unlocked(line.bytes.items, 1, line.bytes.count, stream);
			line.bytes.count = column = 0;
			margin = owed = table->indent;
		}
	}
	free(line.bytes.items);
	free(table->widths);
	free(table->cells.items);
}

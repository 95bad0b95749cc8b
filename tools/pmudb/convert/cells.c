#include "cells.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "heap.h"

/* Enough of a file to tell its separator. */
#define SAMPLE_BYTES 262144
#define BLANKS	     " \t"

struct splitter {
	char *next;
	unsigned line;
	char separator;
};

const char *cells_at(const struct row *row, size_t column)
{
	return column < row->count ? row->cells[column] : "";
}

bool cells_number(const char *cell, int base, uint64_t *value)
{
	size_t length = strlen(cell);
	bool suffixed =
		isdigit((unsigned char)*cell) && tolower((unsigned char)cell[length - 1]) == 'h';

	if (!input_take_number(&cell, suffixed ? 16 : base, value))
		return false;
	/* A spreadsheet may add decimals; three could be thousands instead. */
	if (*cell == '.' || *cell == ',')
		return strcmp(cell + 1, "0") == 0 || strcmp(cell + 1, "00") == 0;
	return !cell[suffixed];
}

bool cells_is_numeric(const char *cell, int base)
{
	uint64_t value;

	return cells_number(cell, base, &value) ||
	       (isdigit((unsigned char)*cell) &&
		!cell[strspn(cell, "0123456789abcdefABCDEFxX.,'+")]);
}

bool cells_is_name(const char *cell, int base)
{
	return input_is_name(cell) && !cells_is_numeric(cell, base);
}

static bool ends_cell(const struct splitter *splitter, char letter)
{
	return !letter || letter == '\n' || letter == '\r' || letter == splitter->separator ||
	       (splitter->separator == ' ' && letter == '\t');
}

/*
 * The quote that closes a whole cell, or NULL: text may merely start with a quotation. A stray
 * quote must not swallow the rows below it either.
 */
static char *closing_quote(const struct splitter *splitter, char *start)
{
	for (char *next = start + 1; *next; next++) {
		if ((*next == '\n' || *next == '\r') && isdigit((unsigned char)next[1]) &&
		    next[1 + strspn(next + 1, "0123456789abcdefABCDEFxX")] == splitter->separator)
			break;
		if (*next == '"' && *++next != '"')
			return ends_cell(splitter, *next) ||
					       ends_cell(splitter, next[strspn(next, " ")])
				       ? next - 1
				       : NULL;
	}
	return NULL;
}

static void unquote(char *start, const char *close)
{
	char *end = start;

	for (const char *next = start + 1; next < close; next += 1 + (*next == '"'))
		*end++ = *next;
	memset(end, ' ', (size_t)(close + 1 - end));
}

/* Returns the cell, and in @after the letter that ended it. */
static char *take_cell(struct splitter *splitter, char *after)
{
	char *start =
		splitter->next + strspn(splitter->next, splitter->separator == '\t' ? " " : BLANKS);
	char *close =
		*start == '"' && splitter->separator != ' ' ? closing_quote(splitter, start) : NULL;
	char *end = close ? close + 1 : start;

	if (close) {
		splitter->line += input_count_lines(start, close);
		unquote(start, close);
	}
	while (!ends_cell(splitter, *end))
		end++;
	*after = *end;
	splitter->next = end + (*end != '\0') + (*end == '\r' && end[1] == '\n');
	*end = '\0';
	return input_trim(start);
}

static struct row take_row(struct splitter *splitter)
{
	struct row row = { .line = splitter->line };
	size_t capacities[2] = { 0 };
	char after;

	for (size_t column = 0; !column || (after && after != '\n' && after != '\r'); column++) {
		row.cells = cli_grow(row.cells, &capacities[0], column, sizeof(char *));
		row.spaced = cli_grow(row.spaced, &capacities[1], column, sizeof(bool));
		row.spaced[column] = *splitter->next == ' ';
		row.cells[column] = take_cell(splitter, &after);
		if (*row.cells[column])
			row.count = column + 1;
	}
	splitter->line++;
	return row;
}

static void free_row(struct row *row)
{
	free(row->cells);
	free(row->spaced);
}

/* "#" alone may head the column of numbers, and a spreadsheet's errors look like "#REF!". */
static bool is_comment(const struct row *row, char separator)
{
	const char *cell = row->cells[0];

	return *cell == '#' && (cell[1] || separator == ' ') &&
	       (row->count == 1 ||
		(!strchr("!?", cell[strlen(cell) - 1]) && strcmp(cell, "#N/A") != 0));
}

static struct cells split_at(const char *text, size_t length, char separator)
{
	struct cells cells = { .separator = separator, .text = heap_check(strndup(text, length)) };
	struct splitter splitter = { cells.text, 1, separator };
	size_t capacity = 0;

	while (*splitter.next) {
		struct row row = take_row(&splitter);

		if (!row.count || is_comment(&row, separator)) {
			free_row(&row);
			continue;
		}
		cells.rows = cli_grow(cells.rows, &capacity, cells.count, sizeof(row));
		cells.rows[cells.count++] = row;
	}
	return cells;
}

/* Prose split at blanks has numbers and words anywhere, so there only the first two cells count. */
static size_t count_events(const struct cells *cells, int base)
{
	size_t count = 0;

	for (const struct row *row = cells->rows; row < cells->rows + cells->count; row++) {
		bool number = false;
		bool name = false;

		for (size_t i = 0; i < row->count && (i < 2 || cells->separator != ' '); i++) {
			number |= cells_is_numeric(row->cells[i], base);
			name |= cells->separator == ' '
					? cells_is_name(row->cells[i], base)
					: *row->cells[i] && !cells_is_numeric(row->cells[i], base);
		}
		count += number && name;
	}
	return count;
}

void cells_split(struct cells *cells, const char *text, int base)
{
	char best = '\t';
	size_t most = 0;

	for (const char *separator = "\t;,| "; *separator; separator++) {
		struct cells sample = split_at(text, SAMPLE_BYTES, *separator);
		size_t count = count_events(&sample, base);

		/* Blanks split any table after a fashion, so they must do much better. */
		if (count > (*separator == ' ' ? 2 * most : most)) {
			best = *separator;
			most = count;
		}
		cells_free(&sample);
	}
	*cells = split_at(text, strlen(text), best);
}

void cells_free(struct cells *cells)
{
	for (size_t i = 0; i < cells->count; i++)
		free_row(&cells->rows[i]);
	free(cells->rows);
	free(cells->text);
}

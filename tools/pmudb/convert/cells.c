#include "cells.h"

#include <ctype.h>
#include <string.h>

bool cells_number(const char *cell, int base, uint64_t *value)
{
	struct text digits = { cell, strcspn(cell, ".,hH") };
	struct text rest = text_of(cell + digits.length);

	if (text_is(rest, "h"))
		return input_number(digits, 16, value);
	/* A spreadsheet may add decimals; three could be thousands instead. */
	return (!rest.length || text_is(text_after(rest, 1), "0") ||
		text_is(text_after(rest, 1), "00")) &&
	       !text_starts_with(rest, "h") && input_number(digits, (unsigned)base, value);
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
static const char *closing_quote(const struct splitter *splitter, const char *start)
{
	for (const char *next = start + 1; *next; next++) {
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

static char *unquote(const char *start, const char *close)
{
	char *cell = arena_zeroed(KEPT, (size_t)(close - start));
	char *end = cell;

	for (const char *next = start + 1; next < close; next += 1 + (*next == '"'))
		*end++ = *next;
	return cell;
}

/* Move to the letter that ends the cell. */
static const char *take_cell(struct splitter *splitter, bool is_last)
{
	const char *start =
		splitter->next + strspn(splitter->next, splitter->separator == '\t' ? " " : " \t");
	const char *close =
		*start == '"' && splitter->separator != ' ' ? closing_quote(splitter, start) : NULL;
	const char *end = close ? close : is_last ? start + strcspn(start, "\r\n") : start;

	while (!ends_cell(splitter, *end))
		end++;
	splitter->next = end;
	if (close) {
		splitter->lines_read += input_count_lines(start, close);
		return input_trim(unquote(start, close));
	}
	while (end > start && (end[-1] == splitter->separator || end[-1] == ' '))
		end--;
	/* Markdown and reStructuredText mark names and numbers as `code` or **bold**. */
	while (splitter->separator == '|' && end - start > 2 && strchr("`*", *start) &&
	       end[-1] == *start) {
		start++;
		end--;
	}
	return input_trim(kept_text(start, (size_t)(end - start)));
}

static void take_row(struct splitter *splitter, struct row *row)
{
	size_t column = 0;

	row->line = ++splitter->lines_read;
	row->count = 0;
	for (bool more = true; more; column++) {
		const char *cell = take_cell(splitter, column == splitter->last);

		if (column < MAX_COLUMNS && *(row->cells[column] = cell))
			row->count = column + 1;
		more = !strchr("\r\n", *splitter->next);
		splitter->next += strncmp(splitter->next, "\r\n", 2) == 0 ? 2 : !!*splitter->next;
	}
	for (column = row->count; column <= MAX_COLUMNS; column++)
		row->cells[column] = "";
}

/* "#" alone may head the column of numbers, and a spreadsheet's errors look like "#REF!". */
static bool is_comment(const struct row *row, char separator)
{
	const char *cell = row->cells[0];

	return *cell == '#' && (cell[1] || separator == ' ') &&
	       (row->count == 1 ||
		(!strchr("!?", cell[strlen(cell) - 1]) && strcmp(cell, "#N/A") != 0));
}

bool cells_next_row(struct splitter *splitter, struct row *row)
{
	while (*splitter->next) {
		take_row(splitter, row);
		if (row->count && !is_comment(row, splitter->separator))
			return true;
	}
	return false;
}

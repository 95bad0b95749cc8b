/* Reports in columns, for a person to read. */
#ifndef PMUREPORT_TEXT_REPORT_H
#define PMUREPORT_TEXT_REPORT_H

#include "table.h"
#include "text_table.h"

void text_print_table(FILE *stream, const struct table *table, const struct profile *profile);

void text_print_recordings(FILE *stream, const struct profile *profile);

/* A table with columns of numbers and then @words more, whose titles the caller adds. */
struct text_table text_begin(const struct table *table, const struct profile *profile,
			     size_t words);

void text_add_share(struct text_table *text, double share);

/* The columns left for the last of @text on a terminal, or within $COLUMNS; else SIZE_MAX. */
size_t text_room(const struct text_table *text, FILE *stream);

/* Add the numbers of @row, or blanks if it is NULL. */
void text_add_numbers(struct text_table *text, const struct table *table,
		      const struct profile *profile, const struct table_row *row);

#endif

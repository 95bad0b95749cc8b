/* Text in aligned columns, made printable. */
#ifndef BASE_TEXT_TABLE_H
#define BASE_TEXT_TABLE_H

#include <stdint.h>
#include <stdio.h>

#include "vector.h"

/* Start it with the number of columns, and perhaps the next three fields. */
struct text_table {
	size_t columns;
	size_t indent;
	size_t first_right; /* The columns from this one up to end_right align to the right. */
	size_t end_right;
	size_t cell_count;
	size_t *widths;
	VECTOR(char) cells; /* For each, its size and then its text. */
};

/* Add the next cell, row by row. */
void table_text(struct text_table *table, const char *text);
/* A cell for each word of @titles. */
void table_header(struct text_table *table, const char *titles);
void table_hex(struct text_table *table, uint64_t value);
void table_number(struct text_table *table, uint64_t value);
__attribute__((format(printf, 2, 3))) void table_format(struct text_table *table,
							const char *format, ...);

/* Print and free it. On a terminal, the last column wraps. */
void table_print(struct text_table *table, FILE *stream);

#endif

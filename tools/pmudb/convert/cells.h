/* A table in text, read a row at a time. */
#ifndef CONVERT_CELLS_H
#define CONVERT_CELLS_H

#include "input.h"

#define MAX_COLUMNS 64
#define NO_COLUMN   MAX_COLUMNS

struct row {
	unsigned line;
	size_t count; /* Up to the last cell that is not empty. */
	/* Trimmed, and without their quotes. Those beyond the count are "", as NO_COLUMN is. */
	const char *cells[MAX_COLUMNS + 1];
};

struct splitter {
	const char *next;
	char separator; /* A space stands for any run of blanks. */
	size_t last;	/* The column that takes the rest of its line, separators and all. */
	unsigned lines_read;
};

/* Read the next row that is neither empty nor a comment. Returns false at the end. */
bool cells_next_row(struct splitter *splitter, struct row *row);

/* Whether @cell is a whole number in @base, or with 0x before it or h after it. */
bool cells_number(const char *cell, int base, uint64_t *value);

#endif

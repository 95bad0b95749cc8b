/* Which column of a vendor's table holds what. Only headings and the user can say. */
#ifndef CONVERT_COLUMNS_H
#define CONVERT_COLUMNS_H

#include <stdio.h>

#include "cells.h"

enum column_role {
	COLUMN_CODE,
	COLUMN_NAME,
	COLUMN_DESCRIPTION,
	COLUMN_COUNTERS,
	COLUMN_UNIT_MASK,
	COLUMN_ROLES
};

struct columns {
	const char *path;
	struct row header; /* Its line is 0 where --columns gave it. */
	size_t of[COLUMN_ROLES];
	uint64_t sets[MAX_COLUMNS]; /* For a column that names the events of these counters. */
	uint64_t used;		    /* A bit for each column. */
	bool is_vague;		    /* The codes' heading could also be that of other numbers. */
	int base;		    /* Of numbers whose heading names none. */
	int bases[COLUMN_ROLES];
	char separator;
	const char *doubt; /* Why the headings cannot be taken, or NULL. */
};

/* Find the header in @text, or take @given, the argument of --columns. Fails if unclear. */
void columns_find(struct columns *columns, const char *text, const char *given);

/* Say that the columns are unclear because of @why, and how to name them. */
_Noreturn void columns_refuse(const struct columns *columns, unsigned line, const char *why);

void columns_report(const struct columns *columns, FILE *report);

#endif

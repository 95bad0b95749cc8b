/* A function's source, with the samples of each line beside it. */
#ifndef PMUREPORT_ANNOTATE_H
#define PMUREPORT_ANNOTATE_H

#include <stdio.h>

#include "table.h"

/* @table's rows are lines. */
void annotate_print(FILE *stream, const struct table *table, const struct profile *profile);

#endif

/* A function's source, with the samples of each line beside it. */
#ifndef PMUREPORT_ANNOTATE_H
#define PMUREPORT_ANNOTATE_H

#include <stdio.h>

#include "table.h"

/* @table's rows are lines. Their files are sought under @source_folders too. */
void annotate_print(FILE *stream, const struct table *table, const struct profile *profile,
		    const struct cli_texts *source_folders);

#endif

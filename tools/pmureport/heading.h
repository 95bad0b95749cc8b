/* What every report starts with: what was sampled, for how long, and what became of it. */
#ifndef PMUREPORT_HEADING_H
#define PMUREPORT_HEADING_H

#include <stdio.h>

#include "profile.h"

struct heading_item {
	const char *label;
	const char *text;
};

/* Its values are struct heading_item, in order. */
struct map heading_items(const struct profile *profile, enum side side);

/* What was profiled, in a few words. */
const char *heading_title(const struct profile *profile);

void heading_print(FILE *stream, const struct profile *profile);

#endif

/* The gzipped protocol buffer that pprof, Pyroscope and Parca read. */
#ifndef PMUREPORT_PPROF_H
#define PMUREPORT_PPROF_H

#include <stdio.h>

#include "profile.h"

/* Start it zeroed. */
struct pprof {
	bool compact; /* Stay within what Pyroscope takes. */
	struct map stacks;
	VECTOR(const void *) key;
	struct map strings;
	struct map mappings;
	struct map functions;
	struct map locations;
};

/* Have @profile's samples go to @pprof. */
void pprof_attach(struct pprof *pprof, struct profile *profile);

void pprof_write(FILE *stream, struct pprof *pprof, const struct profile *profile);

#endif

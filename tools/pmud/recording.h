/* One run of pmud: from opening the store to its last commit. */
#ifndef PMUD_RECORDING_H
#define PMUD_RECORDING_H

#include "measure/selection.h"
#include "measure/target.h"

struct recording_options {
	const char *directory;
	uint64_t max_size; /* 0 for no cap. */
	int64_t window;
	bool call_graph;
	bool quiet;
};

/* Sample @target until it ends. Returns NULL, or a message to free. */
char *record(const struct recording_options *options, struct selection *selection,
	     struct target *target);

#endif

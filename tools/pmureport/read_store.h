/* Passing the samples of a store's recordings through the filters to the report. */
#ifndef PMUREPORT_READ_STORE_H
#define PMUREPORT_READ_STORE_H

#include "profile.h"

struct store_choice {
	enum side side;
	const char *store;
	int64_t recording; /* As store_choose_recordings() takes it. */
};

/*
 * A recording that this side already has is passed over. Without profile.take, only totals are
 * read. False if a writer came in the way: then start again with a new profile, and ask for a
 * @copy.
 */
bool read_store(struct profile *profile, const struct store_choice *choice, bool copy);

#endif

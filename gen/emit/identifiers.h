/* Macro names for CPUs and events, of which no two are the same. */
#ifndef GEN_IDENTIFIERS_H
#define GEN_IDENTIFIERS_H

#include "map.h"

/* Start it zeroed, but for the arena. */
struct identifiers {
	struct arena *arena;
	struct map taken; /* To the number of later names that wanted each. */
	VECTOR(char) candidate;
};

/* Whether @name goes into an identifier as it is. */
bool identifiers_keep_spelling(const char *name);

/*
 * Return a stem that gives a new identifier with each of @endings, which end with NULL, and take
 * those. It is PARENT_NAME, with NAME in capitals and one '_' for each run of other characters,
 * and if that is not free then _2, _3 and so on.
 */
const char *identifiers_take(struct identifiers *set, const char *parent, const char *name,
			     const char *const *endings);

#endif

/* The known names that come closest to a misspelt one. */
#ifndef BASE_SUGGEST_H
#define BASE_SUGGEST_H

#include <stddef.h>

#define MAX_SUGGESTIONS 3

/* Start with only the typed name set. */
struct suggestions {
	const char *typed;
	size_t count;
	const char *names[MAX_SUGGESTIONS];
	size_t distances[MAX_SUGGESTIONS];
	char text[512];
};

/* Consider suggesting @name, which is close if @spelling is. */
void suggestions_offer(struct suggestions *suggestions, const char *name, const char *spelling);

/* "; did you mean A or B?", or "". */
const char *suggestions_text(struct suggestions *suggestions);

#endif

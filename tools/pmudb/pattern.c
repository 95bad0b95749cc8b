#include "pattern.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "heap.h"

bool pattern_is_glob(const char *pattern)
{
	return strpbrk(pattern, "*?[");
}

static bool matches_as_typed(const char *pattern, const char *name)
{
	if (pattern_is_glob(pattern))
		return fnmatch(pattern, name, FNM_CASEFOLD) == 0;
	return strcasestr(name, pattern);
}

bool pattern_matches(const char *pattern, const char *name)
{
	if (matches_as_typed(pattern, name))
		return true;
	if (!strchr(pattern, '-'))
		return false;

	char *folded = heap_copy(pattern);
	bool in_brackets = false;

	for (char *next = folded; *next; next++) {
		in_brackets = *next == '[' || (in_brackets && *next != ']');
		if (*next == '-' && !in_brackets)
			*next = '_';
	}

	bool matches = matches_as_typed(folded, name);

	free(folded);
	return matches;
}

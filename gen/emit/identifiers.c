#include "identifiers.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define NUMBER_ROOM sizeof("_4294967295")

/* Write @name as part of an identifier, and return the end. C++ reserves doubled underscores. */
static char *spell(char *next, const char *name)
{
	bool gap = true;

	for (; *name; name++) {
		if (!isalnum((unsigned char)*name)) {
			gap = true;
			continue;
		}
		if (gap)
			*next++ = '_';
		*next++ = (char)toupper((unsigned char)*name);
		gap = false;
	}
	*next = '\0';
	return next;
}

bool identifiers_keep_spelling(const char *name)
{
	size_t length = strspn(name, "0123456789_ABCDEFGHIJKLMNOPQRSTUVWXYZ");

	return length && !name[length] && *name != '_' && name[length - 1] != '_' &&
	       !strstr(name, "__");
}

/* Make @stem and @ending the candidate, and return its length. */
static size_t propose(struct identifiers *set, const char *stem, const char *ending)
{
	size_t length = strlen(stem) + strlen(ending);

	VECTOR_EXPECT(set->arena, set->candidate, length + 1);
	stpcpy(stpcpy(set->candidate.items, stem), ending);
	return length;
}

static unsigned *find_rival(struct identifiers *set, const char *stem, const char *const *endings)
{
	unsigned *rival = NULL;

	for (; *endings && !rival; endings++) {
		size_t length = propose(set, stem, *endings);

		rival = map_find(&set->taken, set->candidate.items, length);
	}
	return rival;
}

const char *identifiers_take(struct identifiers *set, const char *parent, const char *name,
			     const char *const *endings)
{
	char *stem = arena_zeroed(set->arena, strlen(parent) + 1 + strlen(name) + NUMBER_ROOM);
	char *end = spell(stpcpy(stem, parent), name);
	unsigned *rivals = find_rival(set, stem, endings);

	/* The holder counts its rivals, so that many names of one spelling take linear time. */
	while (rivals && find_rival(set, stem, endings))
		snprintf(end, NUMBER_ROOM, "_%u", ++*rivals + 1);
	for (; *endings; endings++) {
		size_t length = propose(set, stem, *endings);

		map_obtain(set->arena, &set->taken, set->candidate.items, length, sizeof(*rivals),
			   NULL);
	}
	return stem;
}

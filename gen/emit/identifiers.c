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

static bool is_candidate(const void *key, uint32_t row)
{
	const struct identifiers *set = key;

	return strcmp(set->taken.items[row].text, set->candidate.items) == 0;
}

/* Make @stem and @ending the candidate, and return its hash. */
static uint32_t propose(struct identifiers *set, const char *stem, const char *ending)
{
	size_t length = strlen(stem) + strlen(ending);

	set->candidate.count = 0;
	stpcpy(stpcpy(VECTOR_EXTEND(set->arena, set->candidate, length + 1), stem), ending);
	return index_hash(set->candidate.items, length);
}

static struct identifier *find_rival(struct identifiers *set, const char *stem,
				     const char *const *endings)
{
	for (; *endings; endings++) {
		uint32_t row =
			index_get(&set->index, propose(set, stem, *endings), is_candidate, set);

		if (row != NO_ROW)
			return &set->taken.items[row];
	}
	return NULL;
}

static void take(struct identifiers *set, const char *stem, const char *ending)
{
	uint32_t hash = propose(set, stem, ending);
	size_t size = set->candidate.count;
	char *text = memcpy(arena_resize(set->arena, NULL, 1, size), set->candidate.items, size);

	*index_put(&set->index, set->arena, hash, is_candidate, set) = (uint32_t)set->taken.count;
	*VECTOR_ADD(set->arena, set->taken) = (struct identifier){ .text = text };
}

const char *identifiers_take(struct identifiers *set, const char *parent, const char *name,
			     const char *const *endings)
{
	char *stem =
		arena_resize(set->arena, NULL, 1, strlen(parent) + 1 + strlen(name) + NUMBER_ROOM);
	char *end = spell(stpcpy(stem, parent), name);
	struct identifier *holder = find_rival(set, stem, endings);

	/* The holder counts its rivals, so that many names of one spelling take linear time. */
	while (holder && find_rival(set, stem, endings))
		snprintf(end, NUMBER_ROOM, "_%u", ++holder->rivals + 1);
	for (; *endings; endings++)
		take(set, stem, *endings);
	return stem;
}

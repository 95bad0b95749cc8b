#include "suggest.h"

#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define MAX_LENGTH 128

static size_t smaller(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* Edits, or more than @limit as soon as that is certain. */
static size_t edit_distance(const char *a, const char *b, size_t length, size_t limit)
{
	size_t row[MAX_LENGTH + 1];

	for (size_t j = 0; j <= length; j++)
		row[j] = j;
	for (; *a; a++) {
		size_t diagonal = row[0]++;
		size_t least = row[0];

		for (size_t j = 1; j <= length; j++) {
			size_t replaced = diagonal + (toupper((unsigned char)*a) !=
						      toupper((unsigned char)b[j - 1]));

			diagonal = row[j];
			row[j] = smaller(replaced, smaller(row[j], row[j - 1]) + 1);
			least = smaller(least, row[j]);
		}
		if (least > limit)
			return least;
	}
	return row[length];
}

/* A name that holds all of what was typed counts too, after the near misses. */
static size_t distance_between(const char *typed, const char *known)
{
	size_t length = strlen(typed);
	size_t other = strlen(known);
	size_t gap = length > other ? length - other : other - length;
	size_t limit = smaller(1 + length / 5, 4);

	if (!length || length > MAX_LENGTH)
		return SIZE_MAX;

	size_t distance = gap <= limit ? edit_distance(known, typed, length, limit) : gap;

	if (distance <= limit)
		return distance;
	return length > 2 && strcasestr(known, typed) ? limit + gap : SIZE_MAX;
}

void suggestions_offer(struct suggestions *suggestions, const char *name, const char *spelling)
{
	size_t distance = distance_between(suggestions->typed, spelling);
	size_t at = suggestions->count;

	if (distance == SIZE_MAX)
		return;
	for (size_t i = 0; i < suggestions->count; i++)
		if (strcmp(suggestions->names[i], name) == 0)
			return;

	suggestions->count = smaller(at + 1, MAX_SUGGESTIONS);
	for (; at && suggestions->distances[at - 1] > distance; at--) {
		if (at < MAX_SUGGESTIONS) {
			suggestions->names[at] = suggestions->names[at - 1];
			suggestions->distances[at] = suggestions->distances[at - 1];
		}
	}
	if (at < MAX_SUGGESTIONS) {
		suggestions->names[at] = name;
		suggestions->distances[at] = distance;
	}
}

const char *suggestions_text(struct suggestions *suggestions)
{
	char *end = suggestions->text;

	*end = '\0';
	for (size_t i = 0; i < suggestions->count; i++) {
		const char *joint = i + 1 < suggestions->count ? ", " : " or ";

		end += sprintf(end, "%s%.*s%s", i ? joint : "; did you mean ", MAX_LENGTH,
			       suggestions->names[i], i + 1 < suggestions->count ? "" : "?");
	}
	return suggestions->text;
}

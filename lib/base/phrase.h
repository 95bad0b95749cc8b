/* A sentence that is put together piece by piece, with lists such as "A, B and C". */
#ifndef BASE_PHRASE_H
#define BASE_PHRASE_H

#include <stdio.h>

struct phrase {
	FILE *stream;
	char *text;
	size_t size;
	size_t left; /* Items of the list still to come. */
	const char *conjunction;
};

void phrase_start(struct phrase *phrase, size_t items, const char *conjunction);
__attribute__((format(printf, 2, 3))) void phrase_add(struct phrase *phrase, const char *format,
						      ...);

/* Add an item, and whatever joins it to the next. */
__attribute__((format(printf, 2, 3))) void phrase_item(struct phrase *phrase, const char *format,
						       ...);

/* The text. Free it. */
char *phrase_finish(struct phrase *phrase);

#endif

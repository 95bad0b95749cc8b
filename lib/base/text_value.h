/* Numbers, counters and names as people write them. */
#ifndef BASE_TEXT_VALUE_H
#define BASE_TEXT_VALUE_H

#include <stdint.h>
#include <stdio.h>

#include "text.h"

enum text_number { TEXT_NUMBER_OK, TEXT_NUMBER_MALFORMED, TEXT_NUMBER_TOO_LARGE };

/* All of @text as digits in @base, or hexadecimal after 0x. A failure leaves *@value alone. */
enum text_number text_to_number(struct text text, unsigned base, uint64_t highest, uint64_t *value);

/* Counter N or counters N-M, below 64, as bits; 0 if @item is neither. */
uint64_t text_to_counter_range(struct text item);

/* The same for a list such as "0,2" or "0-3, 5". */
uint64_t text_to_counters(struct text list);

/* The first byte that keeps an events file or a spec from spelling @name, or NULL. */
const char *text_unspellable(struct text name);

/* Turn no-break spaces into plain ones, in place. Returns the new length; blanks fill the rest. */
size_t text_plain_spaces(char *text, size_t length);

/* "0x" and sixteen digits, or twenty. */
#define TEXT_NUMBER_BYTES 20

/* Write @value in base 10, or 16 after 0x, to end at @end. It is faster than printf(). */
static inline struct text text_from_number(char *end, uint64_t value, unsigned base)
{
	char *start = end;

	do
		*--start = "0123456789abcdef"[value % base];
	while (value /= base);
	if (base == 16) {
		*--start = 'x';
		*--start = '0';
	}
	return (struct text){ start, (size_t)(end - start) };
}

static inline void text_put_number(FILE *stream, uint64_t value, unsigned base)
{
	char room[TEXT_NUMBER_BYTES];
	struct text digits = text_from_number(room + sizeof(room), value, base);

	fwrite_unlocked(digits.start, 1, digits.length, stream);
}

#endif

#include "text_value.h"

#define NO_BREAK_SPACE "\xc2\xa0"
#define LAST_COUNTER   63

/* Each digit's value plus one, so that anything else is 0. */
static const unsigned char digit_values[256] = {
	['0'] = 1, 2,  3,  4,  5,  6,	       7,  8,  9,  10, ['A'] = 11,
	12,	   13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16,
};

enum text_number text_to_number(struct text text, unsigned base, uint64_t highest, uint64_t *value)
{
	bool overflow = false;
	uint64_t number = 0;

	if (text.length > 1 && text.start[0] == '0' && (text.start[1] | 0x20) == 'x') {
		text = text_after(text, 2);
		base = 16;
	}
	for (size_t i = 0; i < text.length; i++) {
		unsigned digit = digit_values[(unsigned char)text.start[i]] - 1U;

		if (digit >= base)
			return TEXT_NUMBER_MALFORMED;
		if (number >> 59)
			overflow |= number > (UINT64_MAX - digit) / base;
		number = number * base + digit;
	}
	if (!text.length)
		return TEXT_NUMBER_MALFORMED;
	if (overflow || number > highest)
		return TEXT_NUMBER_TOO_LARGE;
	*value = number;
	return TEXT_NUMBER_OK;
}

uint64_t text_to_counter_range(struct text item)
{
	const char *dash = item.length > 2 ? memchr(item.start, '-', item.length) : NULL;
	struct text from = { item.start, dash ? (size_t)(dash - item.start) : item.length };
	uint64_t first = 0;

	if (text_to_number(text_trim(from), 10, LAST_COUNTER, &first) != TEXT_NUMBER_OK)
		return 0;

	uint64_t last = first;

	if (dash && text_to_number(text_trim(text_after(item, from.length + 1)), 10, LAST_COUNTER,
				   &last) != TEXT_NUMBER_OK)
		return 0;
	return last < first ? 0 : UINT64_MAX >> (LAST_COUNTER - last + first) << first;
}

uint64_t text_to_counters(struct text list)
{
	uint64_t counters = 0;

	for (struct text item; text_next_item(&list, &item);) {
		uint64_t range = text_to_counter_range(item);

		if (!range)
			return 0;
		counters |= range;
	}
	return counters;
}

const char *text_unspellable(struct text name)
{
	for (size_t i = 0; i < name.length; i++) {
		char letter = name.start[i];

		if (letter > ':' && letter < '{')
			continue;

		/* To the lexer, a no-break space ends a name, and so does the first half of one. */
		bool no_break = letter == NO_BREAK_SPACE[0] &&
				(i + 1 == name.length || name.start[i + 1] == NO_BREAK_SPACE[1]);

		if ((unsigned char)letter <= ' ' || letter == ',' || letter == ':' ||
		    letter == '{' || letter == '}' || no_break)
			return name.start + i;
	}
	return NULL;
}

size_t text_plain_spaces(char *text, size_t length)
{
	char *out = length ? memchr(text, NO_BREAK_SPACE[0], length) : NULL;

	if (!out)
		return length;
	for (const char *in = out; in < text + length; in++) {
		bool no_break = in + 1 < text + length && memcmp(in, NO_BREAK_SPACE, 2) == 0;

		*out++ = (char)(no_break ? ' ' : *in);
		in += no_break;
	}
	memset(out, ' ', (size_t)(text + length - out));
	return (size_t)(out - text);
}

#include "utf8.h"

#include <stdint.h>
#include <string.h>

#include "heap.h"

size_t utf8_character_length(const char *text, size_t available)
{
	static const uint32_t lowest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *bytes = (const unsigned char *)text;

	if (bytes[0] < 0x80)
		return 1;
	if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
		return 0;

	size_t length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
	uint32_t point = bytes[0] & (0x7fU >> length);

	for (size_t i = 1; i < length; i++) {
		if (i == available || (bytes[i] & 0xc0) != 0x80)
			return 0;
		point = point << 6 | (bytes[i] & 0x3f);
	}
	/* XML forbids U+FFFE and U+FFFF as well as surrogates. */
	if (point < lowest[length] || point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff) ||
	    point == 0xfffe || point == 0xffff)
		return 0;
	return length;
}

char *utf8_repair(const char *text)
{
	const char *next = text;
	size_t length;

	while (*next && (length = utf8_character_length(next, SIZE_MAX)))
		next += length;
	if (!*next)
		return NULL;

	char *copy = heap_zeroed(strlen(text) + 1, strlen(UTF8_REPLACEMENT));
	char *end = copy;

	for (next = text; *next; next += length ? length : 1) {
		length = utf8_character_length(next, SIZE_MAX);
		end = length ? mempcpy(end, next, length) : stpcpy(end, UTF8_REPLACEMENT);
	}
	return copy;
}

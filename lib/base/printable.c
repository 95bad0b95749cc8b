#include "printable.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "heap.h"
#include "utf8.h"

#define EACH_BYTE(byte) (0x0101010101010101U * (byte))

/* Whether the eight bytes at @text all lie from ' ' to '~'. A borrow or carry can only say no. */
static bool is_plain_word(const char *text)
{
	uint64_t word;

	memcpy(&word, text, sizeof(word));
	return !((word | (word - EACH_BYTE(' ')) | (word + EACH_BYTE(1))) & EACH_BYTE(0x80));
}

size_t printable_ascii_span(const char *text, size_t length)
{
	size_t at = 0;

	while (at + 8 <= length && is_plain_word(text + at))
		at += 8;
	if (at && at + 8 > length && is_plain_word(text + length - 8))
		return length;
	while (at < length && text[at] >= ' ' && text[at] <= '~')
		at++;
	return at;
}

size_t printable_span(const char *text, size_t length)
{
	const unsigned char *bytes = (const unsigned char *)text;
	size_t at = printable_ascii_span(text, length);

	while (at < length) {
		if ((bytes[at] >= ' ' && bytes[at] < 0x7f) || bytes[at] == '\t') {
			at++;
			continue;
		}

		size_t size = utf8_character_length(text + at, length - at);

		/* The C1 controls, U+0080 to U+009F, take two bytes. */
		if (size < 2 || (bytes[at] == 0xc2 && bytes[at + 1] < 0xa0))
			break;
		at += size;
	}
	return at;
}

/* A control character is replaced whole, and anything malformed byte by byte. */
static size_t replaced_bytes(const char *text, size_t length)
{
	size_t size = utf8_character_length(text, length);

	return size ? size : 1;
}

void printable_write(FILE *stream, const char *text, size_t length)
{
	for (const char *end = text + length; text < end;) {
		size_t span = printable_span(text, (size_t)(end - text));

		fwrite_unlocked(text, 1, span, stream);
		text += span;
		if (text < end) {
			fputs_unlocked(UTF8_REPLACEMENT, stream);
			text += replaced_bytes(text, (size_t)(end - text));
		}
	}
}

void printable_print(FILE *stream, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *text = heap_format_list(format, args);
	va_end(args);

	size_t ends_line = *format && format[strlen(format) - 1] == '\n';

	printable_write(stream, text, strlen(text) - ends_line);
	if (ends_line)
		putc_unlocked('\n', stream);
	free(text);
}

size_t printable_width(const char *text, size_t length)
{
	size_t width = printable_ascii_span(text, length);

	for (size_t at = width; at < length; width++)
		at += text[at] & 0x80 ? replaced_bytes(text + at, length - at) : 1;
	return width;
}

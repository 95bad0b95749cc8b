#include "c_text.h"

#include <stdbool.h>
#include <string.h>

/* Printable ASCII, but for what could end a literal or a comment, or start a trigraph. */
#define SAFE \
	" !#$%&'()+,-.0123456789:;<=>@ABCDEFGHIJKLMNOPQRSTUVWXYZ[]^_`abcdefghijklmnopqrstuvwxyz{|}~"

/* Write what @text starts with of that, and return the rest. */
static const char *put_safe(FILE *stream, const char *text)
{
	static bool is_safe[256];
	const char *end = text;

	for (const char *letter = is_safe[' '] ? "" : SAFE; *letter; letter++)
		is_safe[(unsigned char)*letter] = true;
	while (is_safe[(unsigned char)*end])
		end++;
	fwrite_unlocked(text, 1, (size_t)(end - text), stream);
	return end;
}

void c_text_literal(FILE *stream, const char *text)
{
	for (; *(text = put_safe(stream, text)); text++) {
		if (*text == '/' || *text == '*')
			putc_unlocked(*text, stream);
		else
			fprintf(stream, strchr("\"\\?", *text) ? "\\%c" : "\\%03o",
				(unsigned char)*text);
	}
}

/* These pairs would open or close a comment, or start a trigraph. */
static bool needs_parting(char first, char second)
{
	return (first == '/' && second == '*') || (first == '*' && second == '/') ||
	       (first == '?' && second == '?');
}

void c_text_comment(FILE *stream, const char *text)
{
	fputs_unlocked("/* ", stream);
	for (; *(text = put_safe(stream, text)); text++) {
		putc_unlocked(*text >= ' ' && *text <= '~' ? *text : '_', stream);
		if (needs_parting(text[0], text[1]))
			putc_unlocked(' ', stream);
	}
	fputs_unlocked(" */", stream);
}

void c_text_comment_line(FILE *stream, const char *text)
{
	if (*text) {
		c_text_comment(stream, text);
		putc_unlocked('\n', stream);
	}
}

#include "c_text.h"

#include <stdbool.h>

/* A question mark could start a trigraph. */
static bool is_plain(char letter)
{
	return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\' && letter != '?';
}

void c_text_literal(FILE *stream, const char *text)
{
	while (*text) {
		const char *start = text;

		while (is_plain(*text))
			text++;
		fwrite_unlocked(start, 1, (size_t)(text - start), stream);
		if (*text == '"' || *text == '\\' || *text == '?')
			fprintf(stream, "\\%c", *text++);
		else if (*text)
			fprintf(stream, "\\%03o", (unsigned char)*text++);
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
	for (; *text; text++) {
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

/* Event files and symbol tables hold bytes; JSON, XML, HTML and pprof must hold UTF-8. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include <stddef.h>

#define UTF8_REPLACEMENT "\xef\xbf\xbd"

/* The bytes in the character at @text, or 0 if it is malformed. A NUL ends the text too. */
size_t utf8_character_length(const char *text, size_t available);

/* A copy of @text with U+FFFD for each malformed byte, or NULL if it has none. Free it. */
char *utf8_repair(const char *text);

#endif

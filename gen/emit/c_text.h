/* Text from event files, made safe for C source. */
#ifndef GEN_C_TEXT_H
#define GEN_C_TEXT_H

#include <stdio.h>

/* What goes between the quotes of a string literal. */
void c_text_literal(FILE *stream, const char *text);

/* A whole comment on one line. Bytes that are not printable ASCII become '_'. */
void c_text_comment(FILE *stream, const char *text);

/* The same and a newline; or nothing, for no text. */
void c_text_comment_line(FILE *stream, const char *text);

#endif

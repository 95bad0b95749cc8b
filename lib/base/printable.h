/*
 * Text from files, streams and other processes must not control a terminal. Each malformed byte,
 * and each control character but the tab, is shown as U+FFFD.
 */
#ifndef BASE_PRINTABLE_H
#define BASE_PRINTABLE_H

#include <stdio.h>

/* How many of the @length bytes at @text can be shown as they are, from the start. */
size_t printable_span(const char *text, size_t length);

/* The same for plain ASCII alone, without tabs: there, each byte fills one column. */
size_t printable_ascii_span(const char *text, size_t length);

void printable_write(FILE *stream, const char *text, size_t length);

/* Like fprintf(), for one line: a newline stays only where it ends @format. */
__attribute__((format(printf, 2, 3))) void printable_print(FILE *stream, const char *format, ...);

/* The columns that printable_write() fills, at one for each character. */
size_t printable_width(const char *text, size_t length);

#endif

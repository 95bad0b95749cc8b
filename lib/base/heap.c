#include "heap.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

void *heap_check(void *allocation)
{
	if (!allocation) {
		fputs("out of memory\n", stderr);
		cli_exit(CLI_TROUBLE);
	}
	return allocation;
}

void *heap_zeroed(size_t count, size_t size)
{
	return heap_check(calloc(count ? count : 1, size));
}

char *heap_copy(const char *text)
{
	return heap_check(strdup(text));
}

char *heap_format(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	int length = vasprintf(&text, format, args);
	va_end(args);
	return heap_check(length < 0 ? NULL : text);
}

#include "pool.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "heap.h"

struct arena pool;

const char *pool_text(const char *text)
{
	static struct map texts;

	return text ? map_key(map_obtain(&pool, &texts, text, strlen(text), 0, NULL)) : NULL;
}

const char *pool_format(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	int length = vasprintf(&text, format, args);
	va_end(args);

	const char *kept = pool_text(heap_check(length < 0 ? NULL : text));

	free(text);
	return kept;
}

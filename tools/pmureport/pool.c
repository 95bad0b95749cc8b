#include "pool.h"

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

	va_start(args, format);
	char *text = heap_format_list(format, args);
	va_end(args);

	const char *kept = pool_text(text);

	free(text);
	return kept;
}

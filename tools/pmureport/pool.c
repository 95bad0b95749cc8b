#include "pool.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "heap.h"

enum { SMALL_REPORT = 1 << 20, LARGE_REPORT = 30 << 20 };

struct arena pool;

/*
 * Rows and places are visited in no order, and with small pages that takes a quarter of a large
 * report's time. So the heap is stretched once, and all but its start is marked for huge ones.
 */
void pool_prepare(void)
{
#ifdef M_MMAP_THRESHOLD
	mallopt(M_MMAP_THRESHOLD, LARGE_REPORT + SMALL_REPORT);
	mallopt(M_TRIM_THRESHOLD, 2 * LARGE_REPORT);

	char *room = malloc(LARGE_REPORT);

	if (room)
		madvise(room + SMALL_REPORT - (uintptr_t)room % (size_t)getpagesize(),
			LARGE_REPORT - SMALL_REPORT, MADV_HUGEPAGE);
	free(room);
#endif
}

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

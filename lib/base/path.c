#include "path.h"

#include <stdlib.h>

#include "heap.h"

bool path_glob(const char *directory, const char *pattern, int flags, glob_t *found)
{
	char *whole = heap_zeroed(2 * strlen(directory) + strlen(pattern) + 2, 1);
	char *end = whole;

	for (; *directory; *end++ = *directory++)
		if (strchr("\\*?[", *directory))
			*end++ = '\\';
	stpcpy(stpcpy(end, "/"), pattern);

	bool any = glob(whole, flags, NULL, found) == 0;

	free(whole);
	return any;
}

#ifndef BASE_PATH_H
#define BASE_PATH_H

#include <glob.h>
#include <stdbool.h>
#include <string.h>

/* What follows the last slash. This is GNU's basename(), which other C libraries lack. */
static inline const char *path_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

/* Whether @pattern matches below @directory, whose name is no pattern. Free @found either way. */
bool path_glob(const char *directory, const char *pattern, int flags, glob_t *found);

#endif

#ifndef BASE_PATH_H
#define BASE_PATH_H

#include <string.h>

/* What follows the last slash. This is GNU's basename(), which other C libraries lack. */
static inline const char *path_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

#endif

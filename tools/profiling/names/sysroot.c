#include "sysroot.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "heap.h"

enum { MOST_LINKS = 40 }; /* As in Linux. */

char *sysroot_resolve(const char *sysroot, const char *path)
{
	if (!sysroot)
		return heap_copy(path);

	const size_t root_length = strlen(sysroot);
	char found[PATH_MAX];
	char link[PATH_MAX];
	char *pending = heap_copy(path);
	size_t length = (size_t)snprintf(found, sizeof(found), "%s", sysroot);
	int links = 0;
	char *rest = pending;

	for (char *name; length < sizeof(found) && (name = strsep(&rest, "/"));) {
		if (!*name || strcmp(name, ".") == 0)
			continue;
		if (strcmp(name, "..") == 0) {
			while (length > root_length && found[--length] != '/')
				continue;
			continue;
		}

		const size_t longer =
			length +
			(size_t)snprintf(found + length, sizeof(found) - length, "/%s", name);
		const ssize_t size = readlink(found, link, sizeof(link));

		if (size <= 0 || longer >= sizeof(found) || ++links > MOST_LINKS) {
			length = size < 0 && errno == EINVAL ? longer : sizeof(found);
			continue;
		}
		rest = heap_format("%.*s/%s", (int)size, link, rest ? rest : "");
		free(pending);
		pending = rest;
		length = *link == '/' ? root_length : length;
	}
	free(pending);
	return length < sizeof(found) ? heap_format("%.*s", (int)length, found) : NULL;
}

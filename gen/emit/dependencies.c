#include "dependencies.h"

#include <string.h>

#include "output_file.h"

void dependencies_add(void *context, const char *path)
{
	map_add_text(HEAP, context, path);
	output_file_protect(path);
}

static void put_make_word(FILE *stream, const char *path)
{
	for (; *path; path++) {
		if (*path == '$')
			putc('$', stream);
		else if (strchr(" \t#:", *path))
			putc('\\', stream);
		putc(*path, stream);
	}
}

static void put_paths(const struct map *paths, FILE *stream, const char *before, const char *after)
{
	VECTOR_EACH(path, paths->values) {
		fputs(before, stream);
		put_make_word(stream, map_key(*path));
		fputs(after, stream);
	}
	putc('\n', stream);
}

void dependencies_write(const struct map *paths, FILE *stream, const char *target)
{
	put_make_word(stream, target);
	putc(':', stream);
	put_paths(paths, stream, " \\\n ", "");
	/* An empty rule lets Make go on after a file is deleted. */
	put_paths(paths, stream, "\n", ":");
}

#include "dependencies.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "heap.h"

void dependencies_add(void *context, const char *path)
{
	struct dependencies *list = context;

	list->paths = cli_grow(list->paths, &list->capacity, list->count, sizeof(char *));
	list->paths[list->count++] = heap_copy(path);
}

bool dependencies_include(const struct dependencies *list, const char *path)
{
	struct stat wanted;
	struct stat listed;

	if (stat(path, &wanted) != 0)
		return false;
	for (size_t i = 0; i < list->count; i++)
		if (stat(list->paths[i], &listed) == 0 && listed.st_dev == wanted.st_dev &&
		    listed.st_ino == wanted.st_ino)
			return true;
	return false;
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

static void put_paths(const struct dependencies *list, FILE *stream, const char *before,
		      const char *after)
{
	for (size_t i = 0; i < list->count; i++) {
		if (i && strcmp(list->paths[i - 1], list->paths[i]) == 0)
			continue;
		fputs(before, stream);
		put_make_word(stream, list->paths[i]);
		fputs(after, stream);
	}
	putc('\n', stream);
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

void dependencies_write(struct dependencies *list, FILE *stream, const char *target)
{
	qsort(list->paths, list->count, sizeof(char *), compare_paths);
	put_make_word(stream, target);
	putc(':', stream);
	put_paths(list, stream, " \\\n ", "");
	/* An empty rule lets Make go on after a file is deleted. */
	put_paths(list, stream, "\n", ":");
}

void dependencies_free(struct dependencies *list)
{
	while (list->count)
		free(list->paths[--list->count]);
	free(list->paths);
}

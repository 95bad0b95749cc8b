#include "perf_map.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "elf_file.h"
#include "heap.h"

enum { LARGEST_MAP = 256 << 20, LONGEST_LINE = 1 << 16 };

static void add_line(struct perf_map *map, const char *line)
{
	char *size_text;
	char *name;
	uint64_t start = strtoull(line, &size_text, 16);
	uint64_t size = strtoull(size_text, &name, 16);
	size_t blanks = strspn(name, " \t");
	size_t length = strcspn(name + blanks, "\r");

	if (name != size_text && blanks && length)
		symbol_table_add(&map->symbols, start, size, name + blanks, length);
}

/*
 * Read from @fd up to @end. A last line without its newline may be half written: it is used, and
 * read again next time.
 */
static void read_lines(struct perf_map *map, int fd, off_t end)
{
	char *text = heap_zeroed(LONGEST_LINE + 1, 1);
	ssize_t size;

	while (map->consumed < end && (size = pread(fd, text, LONGEST_LINE, map->consumed)) > 0) {
		char *line = text;

		text[size] = '\0';
		for (char *stop; (stop = memchr(line, '\n', (size_t)(text + size - line)));) {
			*stop = '\0';
			add_line(map, line);
			line = stop + 1;
		}
		if (size < LONGEST_LINE) {
			add_line(map, line);
			map->consumed += line - text;
			break;
		}
		map->consumed += line == text ? size : line - text;
	}
	free(text);
}

static bool is_believable(const struct perf_map *map, const struct stat *status)
{
	return (status->st_uid == map->owner || status->st_uid == 0) && status->st_nlink == 1 &&
	       status->st_mtime >= map->oldest;
}

bool perf_map_refresh(struct perf_map *map)
{
	char name[32];
	struct stat status;

	snprintf(name, sizeof(name), "perf-%d.map", map->pid);

	int fd = open_regular_file_at(map->directory, name, O_NOFOLLOW);

	if (fd < 0)
		return false;

	bool changed = fstat(fd, &status) == 0 && is_believable(map, &status) &&
		       (status.st_ino != map->inode || status.st_size != map->size);

	if (changed) {
		if (status.st_ino != map->inode || status.st_size < map->size) {
			symbol_table_free(&map->symbols);
			map->consumed = 0;
		}
		map->inode = status.st_ino;
		map->size = status.st_size;
		read_lines(map, fd, map->size < LARGEST_MAP ? map->size : LARGEST_MAP);
		symbol_table_sort(&map->symbols);
	}
	close(fd);
	return changed;
}

void perf_map_free(struct perf_map *map)
{
	if (map->directory >= 0)
		close(map->directory);
	symbol_table_free(&map->symbols);
}

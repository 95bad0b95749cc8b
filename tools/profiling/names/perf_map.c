#include "perf_map.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "elf/plain_file.h"
#include "hash.h"
#include "heap.h"
#include "measure/clock.h"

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

	VECTOR_EACH(symbol, map->symbols)
		if (!perf_map_is_whole(map, symbol))
			symbol->size = 0;
	while (map->consumed < end && (size = pread(fd, text, LONGEST_LINE, map->consumed)) > 0) {
		char *line = text;

		text[size] = '\0';
		for (char *stop; (stop = memchr(line, '\n', (size_t)(text + size - line)));) {
			*stop = '\0';
			add_line(map, line);
			line = stop + 1;
		}
		map->whole_names = map->symbols.names.count;
		if (size < LONGEST_LINE) {
			add_line(map, line);
			map->consumed += line - text;
			break;
		}
		map->consumed += line == text ? size : line - text;
	}
	free(text);
}

static uint64_t hash_ends(const struct perf_map *map, int fd)
{
	enum { END = 1024 };
	const off_t size = map->consumed < END ? map->consumed : END;
	char ends[2][END] = { 0 };

	if (pread(fd, ends[0], (size_t)size, 0) != size ||
	    pread(fd, ends[1], (size_t)size, map->consumed - size) != size)
		return 0;
	return XXH3_64bits(ends, sizeof(ends));
}

static bool is_believable(const struct perf_map *map, const struct stat *status)
{
	return (status->st_uid == map->owner || status->st_uid == 0) && status->st_nlink == 1 &&
	       status->st_mtime >= map->oldest;
}

/* The file, if it is believed and differs from what was read; else -1. */
static int open_if_changed(const struct perf_map *map, struct stat *status)
{
	char name[32];

	snprintf(name, sizeof(name), "perf-%d.map", map->pid);

	const int fd = open_regular_file_at(map->directory, name, O_NOFOLLOW);

	if (fd < 0 || (fstat(fd, status) == 0 && is_believable(map, status) &&
		       (status->st_ino != map->inode || status->st_size != map->size ||
			nanoseconds_of(status->st_mtim) != map->modified)))
		return fd;
	close(fd);
	return -1;
}

bool perf_map_is_stale(const struct perf_map *map)
{
	struct stat status;
	const int fd = open_if_changed(map, &status);

	if (fd >= 0)
		close(fd);
	return fd >= 0;
}

bool perf_map_refresh(struct perf_map *map)
{
	struct stat status;
	const int fd = open_if_changed(map, &status);

	if (fd < 0)
		return false;

	/* Java writes all of it again, in place, each time that it is asked. */
	if (status.st_ino != map->inode || status.st_size < map->size ||
	    hash_ends(map, fd) != map->ends) {
		symbol_table_free(&map->symbols);
		map->consumed = 0;
		map->whole_names = map->settled_names = 0;
	}
	map->inode = status.st_ino;
	map->size = status.st_size;
	map->modified = nanoseconds_of(status.st_mtim);
	read_lines(map, fd, map->size < LARGEST_MAP ? map->size : LARGEST_MAP);
	map->ends = hash_ends(map, fd);
	map->symbols.keeps_rivals = true;
	symbol_table_sort(&map->symbols);
	close(fd);
	return true;
}

bool perf_map_is_in_doubt(const struct perf_map *map, uint64_t address)
{
	if (map->settled_names == map->symbols.names.count)
		return false;

	const struct symbol *newest = symbol_table_find_newest(&map->symbols, address);

	return newest && newest->name >= map->settled_names &&
	       !symbol_table_find_undisputed(&map->symbols, address);
}

const struct symbol *perf_map_find_sure(const struct perf_map *map, uint64_t address)
{
	const struct symbol *symbol = symbol_table_find_undisputed(&map->symbols, address);

	return symbol && perf_map_is_whole(map, symbol) ? symbol : NULL;
}

void perf_map_free(struct perf_map *map)
{
	if (map->directory >= 0)
		close(map->directory);
	symbol_table_free(&map->symbols);
}

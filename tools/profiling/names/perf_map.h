/* /tmp/perf-PID.map, in which a JIT compiler lists its code: "START SIZE NAME", in hex. */
#ifndef NAMES_PERF_MAP_H
#define NAMES_PERF_MAP_H

#include <stdbool.h>
#include <sys/types.h>

#include "symbol_table.h"

struct perf_map {
	int directory; /* The process's /tmp. */
	int pid;       /* As the process sees it. */
	uid_t owner;   /* Only this user's file, or root's, is believed. */
	time_t oldest; /* A file last written before this is an earlier process's. */
	ino_t inode;
	off_t size;
	int64_t modified;
	off_t consumed; /* Up to the end of the last whole line. */
	uint64_t ends;	/* A hash of both ends of that, which shows if the file was rewritten. */
	size_t whole_names;   /* The bytes of the symbols' names that come from whole lines. */
	size_t settled_names; /* Those that its owner knows to be older than the samples at hand. */
	struct symbol_table symbols;
};

/* Whether the file differs from what was read. */
bool perf_map_is_stale(const struct perf_map *map);

/* Read what was added to the file since the last call. Returns true if the symbols changed. */
bool perf_map_refresh(struct perf_map *map);

/* False for the symbol of a last line that has no newline, and may be half written. */
static inline bool perf_map_is_whole(const struct perf_map *map, const struct symbol *symbol)
{
	return symbol->name < map->whole_names;
}

/* The symbol at @address, if its line is whole and no other gives the address another name. */
const struct symbol *perf_map_find_sure(const struct perf_map *map, uint64_t address);

/* Whether @address has two names, of which the newer is not settled. */
bool perf_map_is_in_doubt(const struct perf_map *map, uint64_t address);

/* Closes the directory too. */
void perf_map_free(struct perf_map *map);

#endif

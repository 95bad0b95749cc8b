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
	off_t consumed;
	struct symbol_table symbols;
};

/* Read what was added to the file since the last call. Returns true if the symbols changed. */
bool perf_map_refresh(struct perf_map *map);

/* Closes the directory too. */
void perf_map_free(struct perf_map *map);

#endif

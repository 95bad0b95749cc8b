/*
 * Generated code that was sampled before it had a name. A late map says what is at an address now,
 * so a few bytes are watched there to learn since when that has been so. Time is counted in
 * batches.
 */
#ifndef NAMES_CODE_WATCH_H
#define NAMES_CODE_WATCH_H

#include <stdbool.h>
#include <stdint.h>

#include "map.h"

struct watched_code {
	uint64_t address;
	uint64_t bytes;
	uint32_t since; /* The first batch whose frames are of the code that is there now. */
	bool seen;	/* Its bytes could be read. */
};

struct watched_page {
	VECTOR(struct watched_code);
	bool remapped; /* Since the last check. */
};

/* Start it zeroed, but for the memory. */
struct code_watch {
	int memory; /* The process's /proc/PID/mem, or -1. */
	uint32_t batch;
	struct map pages;
};

/* Watch @address, unless too many are. */
void code_watch_add(struct code_watch *watch, uint64_t address);

/* The memory from @start to @end was mapped again, or made executable again. */
void code_watch_remap(struct code_watch *watch, uint64_t start, uint64_t end);

/* Look at them all again, and return whether any has changed. */
bool code_watch_check(struct code_watch *watch);

/* Whether a frame from @age batches ago surely was in the code that is at @address now. */
bool code_watch_vouches(const struct code_watch *watch, uint64_t address, uint32_t age);

/* Stop watching each address that @is_done. */
void code_watch_drop(struct code_watch *watch, bool (*is_done)(void *context, uint64_t address),
		     void *context);

void code_watch_free(struct code_watch *watch);

#endif

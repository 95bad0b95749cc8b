/* A running process's files and memory, as /proc shows them. */
#ifndef MEASURE_PROCESS_VIEW_H
#define MEASURE_PROCESS_VIEW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The ways to a mapped file. Most are at their path, and /proc is slow to walk. */
enum route { ROUTE_OUR_PATH, ROUTE_MAPPING, ROUTE_PROGRAM, ROUTE_THEIR_PATH, ROUTE_COUNT };

/* Where @route leads for the file @path that @tid has mapped from @start up to @end. Free it. */
char *process_route(enum route route, int tid, const char *path, uint64_t start, uint64_t end);

/* Returns how many of the @size bytes at @address could be read. */
size_t process_read_memory(int tid, uint64_t address, void *bytes, size_t size);

/* Whether only a task of 64 bits can have @address. */
static inline bool address_is_wide(uint64_t address)
{
	return address > UINT32_MAX;
}

/* This process's vDSO, or NULL. Every process of our word size has the same. */
const void *process_own_vdso(size_t *size);

#endif

/*
 * A hash index over an array that the caller keeps. It is here, and not from a library, so that a
 * firmware build needs nothing but flex, bison and meson.
 */
#ifndef BASE_INDEX_H
#define BASE_INDEX_H

#include <stdbool.h>
#include <stdint.h>

#include "arena.h"

#define NO_ROW UINT32_MAX

struct index_slot {
	uint32_t hash;
	uint32_t row;
};

/* Start it zeroed. */
struct index {
	struct index_slot *slots;
	size_t mask;
	size_t count;
};

typedef bool index_equal(const void *key, uint32_t row);

/* Make room for @count more keys. */
void index_reserve(struct index *index, struct arena *arena, size_t count);

/* The row that is filed under @key, or NO_ROW. */
uint32_t index_get(const struct index *index, uint32_t hash, index_equal *equal, const void *key);

/* Where the row for @key is kept. If that holds NO_ROW, the caller must store one. */
uint32_t *index_put(struct index *index, struct arena *arena, uint32_t hash, index_equal *equal,
		    const void *key);

/* Forget @key, and return the row that it had, or NO_ROW. */
uint32_t index_remove(struct index *index, uint32_t hash, index_equal *equal, const void *key);

uint32_t index_hash(const void *bytes, size_t length);

/* A loop that says which key it will want so many turns later does not wait for memory. */
#define INDEX_LOOKAHEAD 8
/* That takes a second hash, which pays only where the slots outgrow this. */
#define INDEX_CACHED_BYTES (1 << 20)

static inline void index_prefetch(const struct index *index, const void *bytes, size_t length)
{
	if (index->mask >= INDEX_CACHED_BYTES / sizeof(*index->slots))
		__builtin_prefetch(&index->slots[index_hash(bytes, length) & index->mask]);
}

#endif

/*
 * Numbers 16-byte keys from 1, in the order that they are first seen. Every sample makes several
 * lookups, which cost what they miss in the cache; its slots are half the size of index.h's.
 */
#ifndef NAMES_KEY_TABLE_H
#define NAMES_KEY_TABLE_H

#include <stddef.h>
#include <stdint.h>

struct key {
	uint64_t halves[2];
};

/* Start it zeroed. */
struct key_table {
	struct key *keys; /* By number, less 1. */
	uint32_t count;
	uint32_t *slots;
	uint32_t slot_count;
};

static inline struct key key_of(uint64_t wide, uint32_t first, uint32_t second)
{
	return (struct key){ { wide, (uint64_t)first << 32 | second } };
}

/* A key for @first followed by @second. With 128 bits, two that differ never meet in practice. */
struct key key_join(struct key first, struct key second);

/* Start fetching the memory that a lookup of @key will need. */
void key_table_prefetch(const struct key_table *table, struct key key);

/* The number of @key, or 0. */
uint32_t key_table_find(const struct key_table *table, struct key key);

/* The number of @key, which is added if it is new. */
uint32_t key_table_add(struct key_table *table, struct key key);

/* Give back the memory for lookups. Only the keys may be read afterwards. */
void key_table_seal(struct key_table *table);

/* Empty @table, keeping its memory if it was well used. */
void key_table_clear(struct key_table *table);

void key_table_free(struct key_table *table);

#endif

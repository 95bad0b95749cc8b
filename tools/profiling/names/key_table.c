#include "key_table.h"

#include <stdlib.h>
#include <string.h>

#include "heap.h"

enum { FIRST_SLOT_COUNT = 256 };

static inline uint32_t hash_of(struct key key)
{
	const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
	uint64_t hash = key.halves[0] * odd;

	hash = ((hash ^ hash >> 32) + key.halves[1]) * odd;
	return (uint32_t)((hash ^ hash >> 32) * odd >> 32);
}

void key_table_prefetch(const struct key_table *table, struct key key)
{
	if (table->slots)
		__builtin_prefetch(&table->slots[hash_of(key) & (table->slot_count - 1)]);
}

static uint32_t room_in(const struct key_table *table)
{
	return table->slot_count / 4 * 3;
}

/*
 * A slot holds a number in its low bits, and in the rest a tag from the hash, which spares most
 * looks at other keys. Returns the slot of @key, or the empty one for it.
 */
static inline uint32_t *slot_for(const struct key_table *table, struct key key, uint32_t *tag)
{
	const uint32_t hash = hash_of(key);
	const uint32_t mask = table->slot_count - 1;

	*tag = hash & ~mask;
	for (uint32_t at = hash;; at++) {
		uint32_t *slot = &table->slots[at & mask];

		if (!*slot || ((*slot & ~mask) == *tag &&
			       memcmp(&table->keys[(*slot & mask) - 1], &key, sizeof(key)) == 0))
			return slot;
	}
}

static void grow(struct key_table *table)
{
	uint32_t tag;

	free(table->slots);
	table->slot_count = table->slot_count ? 2 * table->slot_count : FIRST_SLOT_COUNT;
	table->slots = heap_zeroed(table->slot_count, sizeof(*table->slots));
	table->keys = heap_check(reallocarray(table->keys, room_in(table), sizeof(*table->keys)));
	for (uint32_t i = 0; i < table->count; i++) {
		uint32_t *slot = slot_for(table, table->keys[i], &tag);

		*slot = tag | (i + 1);
	}
}

uint32_t key_table_find(const struct key_table *table, struct key key)
{
	uint32_t tag;

	return table->count ? *slot_for(table, key, &tag) & (table->slot_count - 1) : 0;
}

uint32_t key_table_add(struct key_table *table, struct key key)
{
	uint32_t tag;

	if (table->count == room_in(table))
		grow(table);

	uint32_t *slot = slot_for(table, key, &tag);

	if (!*slot) {
		table->keys[table->count++] = key;
		*slot = tag | table->count;
	}
	return *slot - tag;
}

void key_table_seal(struct key_table *table)
{
	free(table->slots);
	table->slots = NULL;
}

void key_table_clear(struct key_table *table)
{
	if (table->count <= table->slot_count / 8) {
		key_table_free(table);
		return;
	}
	memset(table->slots, 0, table->slot_count * sizeof(*table->slots));
	table->count = 0;
}

void key_table_free(struct key_table *table)
{
	free(table->keys);
	free(table->slots);
	*table = (struct key_table){ 0 };
}

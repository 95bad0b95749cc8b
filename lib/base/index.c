#include "index.h"

#include <string.h>

static struct index_slot *probe(const struct index *index, uint32_t hash, index_equal *equal,
				const void *key)
{
	for (size_t at = hash;; at++) {
		struct index_slot *slot = &index->slots[at & index->mask];

		if (slot->row == NO_ROW || (equal && slot->hash == hash && equal(key, slot->row)))
			return slot;
	}
}

void index_reserve(struct index *index, struct arena *arena, size_t count)
{
	struct index old = *index;
	size_t size = 16;

	if (old.slots && 3 * (old.count + count) <= 2 * old.mask)
		return;
	while (2 * size < 3 * (old.count + count) + 3)
		size *= 2;

	index->mask = size - 1;
	index->slots = arena_resize(arena, NULL, size, sizeof(*index->slots));
	memset(index->slots, 0xff, size * sizeof(*index->slots));
	if (!old.slots)
		return;
	for (size_t i = 0; i <= old.mask; i++)
		if (old.slots[i].row != NO_ROW)
			*probe(index, old.slots[i].hash, NULL, NULL) = old.slots[i];
	arena_release(arena, old.slots);
}

uint32_t index_get(const struct index *index, uint32_t hash, index_equal *equal, const void *key)
{
	return index->slots ? probe(index, hash, equal, key)->row : NO_ROW;
}

uint32_t *index_put(struct index *index, struct arena *arena, uint32_t hash, index_equal *equal,
		    const void *key)
{
	index_reserve(index, arena, 1);

	struct index_slot *slot = probe(index, hash, equal, key);

	index->count += slot->row == NO_ROW;
	slot->hash = hash;
	return &slot->row;
}

uint32_t index_remove(struct index *index, uint32_t hash, index_equal *equal, const void *key)
{
	struct index_slot *slots = index->slots;
	size_t hole = slots ? (size_t)(probe(index, hash, equal, key) - slots) : 0;
	uint32_t row = slots ? slots[hole].row : NO_ROW;

	if (row == NO_ROW)
		return NO_ROW;
	/* A later key whose search passes the hole moves into it. */
	for (size_t at = hole; slots[at = (at + 1) & index->mask].row != NO_ROW;) {
		if (((at - slots[at].hash) & index->mask) >= ((at - hole) & index->mask)) {
			slots[hole] = slots[at];
			hole = at;
		}
	}
	slots[hole].row = NO_ROW;
	index->count--;
	return row;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
	return hash ^ hash >> 32;
}

static uint64_t word_at(const unsigned char *bytes)
{
	uint64_t word;

	memcpy(&word, bytes, sizeof(word));
	return word;
}

/* Two words at a time, so that their multiplications overlap. So may the last words. */
uint32_t index_hash(const void *bytes, size_t length)
{
	const unsigned char *next = bytes;
	uint64_t even = length;
	uint64_t odd = 0;

	if (length < 8) {
		while (length)
			odd = odd << 8 | next[--length];
	} else {
		const unsigned char *last = next + length - 8;

		for (; last - next > 8; next += 16) {
			even = mix(even, word_at(next));
			odd = mix(odd, word_at(next + 8));
		}
		even = mix(even, word_at(next < last ? next : last));
		odd = mix(odd, word_at(last));
	}
	return (uint32_t)mix(mix(even, 0), odd);
}

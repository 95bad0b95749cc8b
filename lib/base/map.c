#include "map.h"

#include <stdalign.h>
#include <string.h>

/* The value follows, and then the key. */
struct map_entry {
	alignas(uint64_t) uint32_t key_size;
	uint32_t value_size;
};

struct map_search {
	const struct map *map;
	const void *key;
	size_t size;
};

static struct map_entry *entry_of(const void *value)
{
	return (struct map_entry *)value - 1;
}

const void *map_key(const void *value)
{
	return (const char *)value + entry_of(value)->value_size;
}

static bool has_key(const void *wanted, uint32_t row)
{
	const struct map_search *search = wanted;
	const void *value = search->map->values.items[row];

	return entry_of(value)->key_size == search->size &&
	       memcmp(map_key(value), search->key, search->size) == 0;
}

void *map_find(const struct map *map, const void *key, size_t key_size)
{
	struct map_search search = { map, key, key_size };
	uint32_t row = index_get(&map->index, index_hash(key, key_size), has_key, &search);

	return row == NO_ROW ? NULL : map->values.items[row];
}

static uint32_t *row_of(struct arena *arena, struct map *map, const void *key, size_t key_size)
{
	struct map_search search = { map, key, key_size };

	return index_put(&map->index, arena, index_hash(key, key_size), has_key, &search);
}

void *map_obtain(struct arena *arena, struct map *map, const void *key, size_t key_size,
		 size_t value_size, bool *added)
{
	uint32_t *row = row_of(arena, map, key, key_size);

	if (added)
		*added = *row == NO_ROW;
	if (*row != NO_ROW)
		return map->values.items[*row];

	struct map_entry *entry = arena_zeroed(arena, sizeof(*entry) + value_size + key_size + 1);

	*entry = (struct map_entry){ (uint32_t)key_size, (uint32_t)value_size };
	memcpy((char *)(entry + 1) + value_size, key, key_size);
	*row = (uint32_t)map->values.count;
	*VECTOR_ADD(arena, map->values) = entry + 1;
	return entry + 1;
}

bool map_add_text(struct arena *arena, struct map *map, const char *text)
{
	bool added;

	map_obtain(arena, map, text, strlen(text), 0, &added);
	return added;
}

void map_remove(struct map *map, void *value)
{
	struct map_search search = { map, map_key(value), entry_of(value)->key_size };
	uint32_t row =
		index_remove(&map->index, index_hash(search.key, search.size), has_key, &search);
	void *last = map->values.items[--map->values.count];

	if (last != value) {
		*row_of(HEAP, map, map_key(last), entry_of(last)->key_size) = row;
		map->values.items[row] = last;
	}
	free(entry_of(value));
}

void map_free(struct map *map)
{
	VECTOR_EACH(value, map->values)
		free(entry_of(*value));
	free(map->values.items);
	free(map->index.slots);
	*map = (struct map){ 0 };
}

#include "pool.h"

#include <obstack.h>
#include <stdlib.h>
#include <string.h>

#include "heap.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define HASH_FUNCTION(key, size, hash) ((hash) = (unsigned)XXH3_64bits(key, size))
#define uthash_malloc(size)	       pool_alloc(1, size)
#define uthash_free(memory, size)      ((void)0)
#include <uthash.h>

enum { CHUNK_SIZE = 1 << 18 };

struct map_entry {
	UT_hash_handle hh;
	_Alignas(8) char value[]; /* The key follows the value. */
};

static void *new_chunk(size_t size)
{
	return heap_zeroed(1, size);
}

void *pool_alloc(size_t count, size_t size)
{
	static struct obstack pool;
	int bytes;

	if (!pool.chunk)
		obstack_specify_allocation(&pool, CHUNK_SIZE, 8, new_chunk, free);
	if (__builtin_mul_overflow(count, size, &bytes))
		heap_check(NULL);
	/* Chunks start zeroed and nothing is ever given back. */
	return obstack_alloc(&pool, bytes);
}

const char *pool_text(const char *text)
{
	static struct map texts;
	bool added;

	if (!text)
		return NULL;

	size_t size = strlen(text) + 1;
	char *copy = map_obtain(&texts, text, size, size, &added);

	return added ? memcpy(copy, text, size) : copy;
}

const char *pool_take(char *text)
{
	const char *copy = pool_text(text);

	free(text);
	return copy;
}

void list_add(struct list *list, void *item)
{
	if (list->count == list->capacity) {
		void **old = list->items;

		list->capacity = 2 * list->count + 4;
		list->items = pool_alloc(list->capacity, sizeof(void *));
		if (old)
			memcpy(list->items, old, list->count * sizeof(void *));
	}
	list->items[list->count++] = item;
}

void **list_slot(struct list *list, size_t index)
{
	while (list->count <= index)
		list_add(list, NULL);
	return &list->items[index];
}

void list_sort(struct list *list, int (*compare)(const void *, const void *))
{
	if (list->count)
		qsort(list->items, list->count, sizeof(void *), compare);
}

void *map_find(const struct map *map, const void *key, size_t key_size)
{
	struct map_entry *entry;

	HASH_FIND(hh, map->entries, key, key_size, entry);
	return entry ? entry->value : NULL;
}

void *map_obtain(struct map *map, const void *key, size_t key_size, size_t value_size, bool *added)
{
	void *value = map_find(map, key, key_size);

	if (added)
		*added = !value;
	if (value)
		return value;

	struct map_entry *entry = pool_alloc(1, sizeof(*entry) + value_size + key_size);
	const void *kept_key = memcpy(entry->value + value_size, key, key_size);

	HASH_ADD_KEYPTR(hh, map->entries, kept_key, key_size, entry);
	list_add(&map->values, entry->value);
	return entry->value;
}

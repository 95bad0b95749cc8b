#include "counts.h"

#include <stdlib.h>

#include "heap.h"

/* Lookups in one tight loop overlap their cache misses; one at a time, they each wait. */
enum { MOST_WAITING = 2048 };

static struct key key_for(const struct store_count *count)
{
	return key_of((uint64_t)count->event << 32 | count->cpu, count->thread, count->frame);
}

static void merge(struct counts *counts)
{
	for (size_t i = counts->keys.count; i < counts->count; i++)
		key_table_prefetch(&counts->keys, key_for(&counts->list[i]));
	for (size_t i = counts->keys.count; i < counts->count; i++) {
		const struct store_count waiting = counts->list[i];
		const uint32_t known = counts->keys.count;
		const uint32_t index = key_table_add(&counts->keys, key_for(&waiting)) - 1;

		if (index == known) {
			counts->list[index] = waiting;
		} else {
			counts->list[index].samples += waiting.samples;
			counts->list[index].weight += waiting.weight;
		}
	}
	counts->count = counts->keys.count;
}

void counts_add(struct counts *counts, const struct store_count *count)
{
	counts->list = cli_grow(counts->list, &counts->capacity, counts->count, sizeof(*count));
	counts->list[counts->count++] = *count;
	if (counts->count - counts->keys.count == MOST_WAITING)
		merge(counts);
}

void counts_flush(struct counts *counts, struct store_writer *writer)
{
	merge(counts);
	for (size_t i = 0; i < counts->count; i++)
		store_add_count(writer, &counts->list[i]);
	counts->count = 0;
	key_table_clear(&counts->keys);
}

void counts_free(struct counts *counts)
{
	free(counts->list);
	key_table_free(&counts->keys);
}

#include "counts.h"

/* Lookups in one tight loop overlap their cache misses; one at a time, they each wait. */
enum { MOST_WAITING = 2048 };

static struct key key_for(const struct store_count *count)
{
	return key_of((uint64_t)count->event << 32 | count->cpu, count->thread, count->frame);
}

static void merge(struct counts *counts)
{
	for (size_t i = counts->keys.count; i < counts->count; i++)
		key_table_prefetch(&counts->keys, key_for(&counts->items[i]));
	for (size_t i = counts->keys.count; i < counts->count; i++) {
		const struct store_count waiting = counts->items[i];
		const uint32_t known = counts->keys.count;
		const uint32_t index = key_table_add(&counts->keys, key_for(&waiting)) - 1;

		if (index == known) {
			counts->items[index] = waiting;
		} else {
			counts->items[index].samples += waiting.samples;
			counts->items[index].weight += waiting.weight;
		}
	}
	counts->count = counts->keys.count;
}

void counts_add(struct counts *counts, const struct store_count *count)
{
	*VECTOR_ADD(HEAP, *counts) = *count;
	if (counts->count - counts->keys.count == MOST_WAITING)
		merge(counts);
}

void counts_flush(struct counts *counts, struct store_writer *writer)
{
	merge(counts);
	VECTOR_EACH(count, *counts)
		store_add_count(writer, count);
	counts->count = 0;
	key_table_clear(&counts->keys);
}

void counts_free(struct counts *counts)
{
	free(counts->items);
	key_table_free(&counts->keys);
}

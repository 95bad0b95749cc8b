#include "counts.h"

/* Lookups in one tight loop overlap their cache misses; one at a time, they each wait. */
enum { MOST_WAITING = 1024, LOOK_AHEAD = 16 };

static struct key key_for(const struct batch_count *item)
{
	const struct store_count *count = &item->count;
	const struct key key =
		key_of((uint64_t)count->event << 32 | count->cpu, count->thread, count->frame);

	return item->image ? key_join(key, key_of(item->address, 0, item->image->serial)) : key;
}

static void merge(struct counts *counts)
{
	const size_t first = counts->keys.count;
	struct key keys[MOST_WAITING];

	for (size_t i = first; i < counts->count; i++) {
		keys[i - first] = key_for(&counts->items[i]);
		key_table_prefetch(&counts->keys, keys[i - first]);
	}
	for (size_t i = first; i < counts->count; i++) {
		const struct batch_count waiting = counts->items[i];
		const uint32_t known = counts->keys.count;
		const uint32_t index = key_table_add(&counts->keys, keys[i - first]) - 1;

		if (index == known) {
			counts->items[index] = waiting;
		} else {
			counts->items[index].count.samples += waiting.count.samples;
			counts->items[index].count.weight += waiting.count.weight;
		}
	}
	counts->count = counts->keys.count;
}

/*
 * Such an image keeps its names until the batch ends; a module or generated code may not. A file's
 * first samples have its stripped functions read, which must be done before it is overwritten.
 */
static bool can_wait(const struct stack_frame *leaf)
{
	enum { PROMPT_SAMPLES = 100 };
	struct code_image *image = leaf->place.image;

	if (!leaf->outermost || !image)
		return false;
	return image->kallsyms ||
	       (image->kind == STORE_IMAGE_ELF && ++image->samples > PROMPT_SAMPLES);
}

void counts_add(struct counts *counts, struct call_tree *tree, struct stack_frame *leaf,
		struct store_count count)
{
	struct batch_count item = { .count = count };

	if (can_wait(leaf)) {
		item.address = leaf->place.address;
		item.image = leaf->place.image;
	} else {
		item.count.frame = call_tree_add(tree, leaf);
	}
	*VECTOR_ADD(HEAP, *counts) = item;
	if (counts->count - counts->keys.count == MOST_WAITING)
		merge(counts);
}

static struct stack_frame frame_of(const struct call_tree *tree, const struct batch_count *item)
{
	return call_tree_descend(tree, NULL, (struct code_place){ item->image, item->address });
}

/*
 * Frames without callers are looked up only now, roughly in order of address, so that each
 * function's symbol comes from memory once, and the store's index grows in few places.
 */
void counts_flush(struct counts *counts, struct call_tree *tree)
{
	merge(counts);
	slices_sort(counts->items, counts->count, sizeof(*counts->items), NULL);
	for (size_t i = 0; i < counts->count; i++) {
		struct batch_count *item = &counts->items[i];

		if (i + LOOK_AHEAD < counts->count && item[LOOK_AHEAD].image)
			key_table_prefetch(&tree->frames, frame_of(tree, item + LOOK_AHEAD).path);
		if (item->image) {
			struct stack_frame frame = frame_of(tree, item);

			item->count.frame = call_tree_add(tree, &frame);
		}
		store_add_count(tree->writer, &item->count);
	}
	counts->count = 0;
	key_table_clear(&counts->keys);
}

void counts_free(struct counts *counts)
{
	free(counts->items);
	key_table_free(&counts->keys);
}

#include "mappings.h"

#include <string.h>

static void hold(const struct code_mapping *mapping)
{
	if (mapping->file)
		mapping->file->users++;
}

static void release(const struct code_mapping *mapping)
{
	if (mapping->file)
		mapping->file->users--;
}

static size_t first_ending_after(const struct mappings *mappings, uint64_t address)
{
	size_t low = 0;
	size_t high = mappings->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (mappings->items[middle].end > address)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

/* Put @count @pieces in place of the mappings from @first up to @end. */
static void splice_in(struct mappings *mappings, size_t first, size_t end,
		      const struct code_mapping *pieces, size_t count)
{
	for (size_t i = 0; i < count; i++)
		hold(&pieces[i]);
	for (size_t i = first; i < end; i++)
		release(&mappings->items[i]);
	VECTOR_EXPECT(HEAP, *mappings, count);
	memmove(mappings->items + first + count, mappings->items + end,
		(mappings->count - end) * sizeof(*pieces));
	memcpy(mappings->items + first, pieces, count * sizeof(*pieces));
	mappings->count += count - (end - first);
}

void mappings_add(struct mappings *mappings, const struct code_mapping *mapping)
{
	size_t first = first_ending_after(mappings, mapping->start);
	size_t end = first;
	struct code_mapping pieces[3];
	size_t count = 0;

	while (end < mappings->count && mappings->items[end].start < mapping->end)
		end++;
	if (first < end && mappings->items[first].start < mapping->start) {
		pieces[count] = mappings->items[first];
		pieces[count++].end = mapping->start;
	}
	pieces[count++] = *mapping;
	if (first < end && mappings->items[end - 1].end > mapping->end) {
		pieces[count] = mappings->items[end - 1];
		pieces[count].offset += mapping->end - pieces[count].start;
		pieces[count++].start = mapping->end;
	}
	splice_in(mappings, first, end, pieces, count);
}

struct code_mapping *mappings_find(const struct mappings *mappings, uint64_t address)
{
	size_t at = first_ending_after(mappings, address);

	return at < mappings->count && mappings->items[at].start <= address ? &mappings->items[at]
									    : NULL;
}

void mapping_settle(struct code_mapping *mapping, struct mapped_file *file)
{
	release(mapping);
	mapping->file = file;
	mapping->pending = false;
	hold(mapping);
}

void mappings_copy(struct mappings *copy, const struct mappings *original)
{
	if (original->count)
		splice_in(copy, 0, 0, original->items, original->count);
}

void mappings_free(struct mappings *mappings)
{
	VECTOR_EACH(mapping, *mappings)
		release(mapping);
	free(mappings->items);
}

/*
 * Functions are spread quite evenly over their file. Cutting its addresses into equal slices leaves
 * only a few to sort or to search, where a large table would miss the cache at every step.
 */
#ifndef NAMES_SLICES_H
#define NAMES_SLICES_H

#include <stddef.h>
#include <stdint.h>

/* Start it zeroed, and free its bounds. */
struct slices {
	uint64_t lowest;
	unsigned shift;
	size_t count;
	uint32_t *bounds; /* The items that come before each slice, and then all of them. */
};

/* Count the items in each slice. Every item, of @size bytes, starts with its address. */
void slices_cut(struct slices *slices, const void *items, size_t count, size_t size);

/*
 * Like qsort(), for such items. @compare must go by their addresses first; if it is NULL, the items
 * within each slice keep their order.
 */
void slices_sort(void *items, size_t count, size_t size, int compare(const void *, const void *));

/* The slice that holds @address, or the nearest. */
static inline size_t slice_of(const struct slices *slices, uint64_t address)
{
	const uint64_t slice =
		address < slices->lowest ? 0 : (address - slices->lowest) >> slices->shift;

	return slice < slices->count ? (size_t)slice : slices->count - 1;
}

#endif

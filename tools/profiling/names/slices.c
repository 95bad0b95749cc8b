#include "slices.h"

#include <stdlib.h>
#include <string.h>

#include "heap.h"

static uint64_t address_at(const void *items, size_t index, size_t size)
{
	return *(const uint64_t *)(const void *)((const char *)items + index * size);
}

void slices_cut(struct slices *slices, const void *items, size_t count, size_t size)
{
	uint64_t highest = 0;

	free(slices->bounds);
	*slices = (struct slices){ .lowest = UINT64_MAX, .count = count / 2 + 2 };
	slices->bounds = heap_zeroed(slices->count + 1, sizeof(*slices->bounds));
	for (size_t i = 0; i < count; i++) {
		const uint64_t address = address_at(items, i, size);

		slices->lowest = address < slices->lowest ? address : slices->lowest;
		highest = address > highest ? address : highest;
	}
	while ((highest - slices->lowest) >> slices->shift >= slices->count)
		slices->shift++;
	for (size_t i = 0; i < count; i++)
		slices->bounds[slice_of(slices, address_at(items, i, size)) + 1]++;
	for (size_t i = 0; i < slices->count; i++)
		slices->bounds[i + 1] += slices->bounds[i];
}

void slices_sort(void *items, size_t count, size_t size, int compare(const void *, const void *))
{
	if (count < 2)
		return;

	char *copy = memcpy(heap_check(malloc(count * size)), items, count * size);
	struct slices slices = { 0 };

	/* As a slice is filled, its bound moves on to its end. */
	slices_cut(&slices, copy, count, size);
	for (size_t i = 0; i < count; i++) {
		const size_t place = slices.bounds[slice_of(&slices, address_at(copy, i, size))]++;

		memcpy((char *)items + place * size, copy + i * size, size);
	}
	free(copy);
	for (size_t i = 0, first = 0; compare && i < slices.count; first = slices.bounds[i++])
		if (slices.bounds[i] - first > 1)
			qsort((char *)items + first * size, slices.bounds[i] - first, size,
			      compare);
	free(slices.bounds);
}

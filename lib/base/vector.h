/* A growing array, in an arena or on the HEAP. Each macro evaluates @vector more than once. */
#ifndef BASE_VECTOR_H
#define BASE_VECTOR_H

#include <stdlib.h>

#include "arena.h"

/* Start it zeroed. On the heap, free its items. */
#define VECTOR(type)                                                                      \
	struct {                                                                          \
		type *items; /* NOLINT(bugprone-macro-parentheses): a type takes none. */ \
		size_t count;                                                             \
		size_t capacity;                                                          \
	}

struct strings {
	VECTOR(const char *) list;
};

/* By way of the type, which spares linters a pointer's size that looks like a mistake. */
#define VECTOR_ITEM_SIZE(vector) sizeof(__typeof__(*(vector).items))

static inline void *vector_reserve(struct arena *arena, void *items, size_t *capacity, size_t count,
				   size_t size)
{
	if (items && count <= *capacity)
		return items;

	*capacity = 2 * count + 6;
	return arena_resize(arena, items, *capacity, size);
}

/* Make room for @more items at once, to spare the copies of growing step by step. */
#define VECTOR_EXPECT(arena, vector, more)                                            \
	((vector).items = vector_reserve((arena), (vector).items, &(vector).capacity, \
					 (vector).count + (more), VECTOR_ITEM_SIZE(vector)))

/* Add @added items, and point to the first. They are not cleared; earlier items may move. */
#define VECTOR_EXTEND(arena, vector, added)   \
	(VECTOR_EXPECT(arena, vector, added), \
	 (vector).items + ((vector).count += (added)) - (added))

#define VECTOR_ADD(arena, vector) VECTOR_EXTEND(arena, vector, 1)

/* Loop with the pointer @item over the items. */
#define VECTOR_EACH(item, vector)                                                     \
	/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declared name takes none. */ \
	for (__typeof__(*(vector).items) *item = (vector).items;                      \
	     (item) && (item) < (vector).items + (vector).count; (item)++)

#define VECTOR_SORT(vector, compare)                                                               \
	((vector).count ? qsort((vector).items, (vector).count, VECTOR_ITEM_SIZE(vector), compare) \
			: (void)0)

/* -1, 0 or 1, for sorting numbers of any type. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif

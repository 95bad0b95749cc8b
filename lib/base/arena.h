/* Memory that is freed all at once. Callers need no checks for running out. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <setjmp.h>
#include <stddef.h>

/* Start it zeroed. */
struct arena {
	struct arena_block *blocks;
	jmp_buf *out_of_memory; /* A library returns its error from here; else the program ends. */
	char *spare;		/* The rest of the block that small allocations share. */
	size_t spare_size;
};

/* In place of an arena, anywhere: take the memory from malloc(), for the caller to free(). */
#define HEAP ((struct arena *)NULL)

/* Like reallocarray(). @old must come from this function. */
__attribute__((returns_nonnull)) void *arena_resize(struct arena *arena, void *old, size_t count,
						    size_t size);

/* Free early what arena_resize() gave. */
void arena_release(struct arena *arena, void *memory);

__attribute__((returns_nonnull)) void *arena_zeroed(struct arena *arena, size_t size);
__attribute__((format(printf, 2, 3), nonnull(2), returns_nonnull)) char *
arena_format(struct arena *arena, const char *format, ...);

/* The @length bytes at @text and a NUL; the same in lower case. */
__attribute__((returns_nonnull)) char *arena_copy(struct arena *arena, const char *text,
						  size_t length);
__attribute__((returns_nonnull)) char *arena_lower(struct arena *arena, const char *text,
						   size_t length);

/* Free everything. The arena can be used again. */
void arena_clear(struct arena *arena);

#endif

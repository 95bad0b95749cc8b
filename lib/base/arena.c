#include "arena.h"

#include <ctype.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "heap.h"

/* Let the sanitizer see overruns inside a shared block. */
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size)
#define ASAN_UNPOISON_MEMORY_REGION(start, size)
#endif

#define SHARED_BLOCK_BYTES (64 << 10)

struct arena_block {
	alignas(max_align_t) struct arena_block *next;
	struct arena_block **link; /* What points here, since realloc() may move the block. */
};

static void *checked(const struct arena *arena, void *allocation)
{
	if (!allocation && arena && arena->out_of_memory)
		longjmp(*arena->out_of_memory, 1);
	return heap_check(allocation);
}

void *arena_resize(struct arena *arena, void *old, size_t count, size_t size)
{
	if (__builtin_mul_overflow(count, size, &size) || size > PTRDIFF_MAX)
		return checked(arena, NULL);
	if (arena == HEAP)
		return heap_check(realloc(old, size ? size : 1));

	struct arena_block *before = old ? (struct arena_block *)old - 1 : NULL;
	struct arena_block *block = checked(arena, realloc(before, sizeof(*block) + size));

	heap_ask_for_huge_pages(block, size);
	if (!old)
		*block = (struct arena_block){ arena->blocks, &arena->blocks };
	*block->link = block;
	if (block->next)
		block->next->link = &block->next;
	return block + 1;
}

void arena_release(struct arena *arena, void *memory)
{
	if (arena != HEAP && memory) {
		struct arena_block *block = (struct arena_block *)memory - 1;

		*block->link = block->next;
		if (block->next)
			block->next->link = block->link;
		memory = block;
	}
	free(memory);
}

void *arena_zeroed(struct arena *arena, size_t size)
{
	if (arena == HEAP || size >= SHARED_BLOCK_BYTES / 8)
		return memset(arena_resize(arena, NULL, 1, size), 0, size);

	size_t taken = (size | (sizeof(uint64_t) - 1)) + 1;

	if (taken > arena->spare_size) {
		arena->spare = arena_resize(arena, NULL, 1, SHARED_BLOCK_BYTES);
		arena->spare_size = SHARED_BLOCK_BYTES;
		ASAN_POISON_MEMORY_REGION(arena->spare, arena->spare_size);
	}
	arena->spare += taken;
	arena->spare_size -= taken;
	ASAN_UNPOISON_MEMORY_REGION(arena->spare - taken, size);
	return memset(arena->spare - taken, 0, size);
}

char *arena_format(struct arena *arena, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
	va_end(args);

	char *text = arena_zeroed(arena, size);

	va_start(args, format);
	vsnprintf(text, size, format, args);
	va_end(args);
	return text;
}

char *arena_copy(struct arena *arena, const char *text, size_t length)
{
	return memcpy(arena_zeroed(arena, length + 1), text, length);
}

char *arena_lower(struct arena *arena, const char *text, size_t length)
{
	char *copy = arena_zeroed(arena, length + 1);

	for (size_t i = 0; i < length; i++)
		copy[i] = (char)tolower((unsigned char)text[i]);
	return copy;
}

void arena_clear(struct arena *arena)
{
	while (arena->blocks) {
		struct arena_block *block = arena->blocks;

		arena->blocks = block->next;
		free(block);
	}
	arena->spare_size = 0;
}

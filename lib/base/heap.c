#include "heap.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "cli.h"

#define HUGE_PAGE_BYTES (2 << 20)
#define TUNED_BYTES	(30 << 20)
/* A program that needs no more than this is better off without a huge page. */
#define MODEST_BYTES (64 << 10)
/* More than a new heap has room for, so that it grows. */
#define FIRST_FILLER_BYTES (160 << 10)

void *heap_check(void *allocation)
{
	if (!allocation) {
		fputs("out of memory\n", stderr);
		cli_exit(CLI_TROUBLE);
	}
	return allocation;
}

void *heap_zeroed(size_t count, size_t size)
{
	return heap_check(calloc(count ? count : 1, size));
}

char *heap_copy(const char *text)
{
	return heap_check(strdup(text));
}

char *heap_format_list(const char *format, va_list args)
{
	char *text;

	return heap_check(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *heap_format(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *text = heap_format_list(format, args);
	va_end(args);
	return text;
}

void heap_ask_for_huge_pages(void *start, size_t size)
{
	if (size < HUGE_PAGE_BYTES)
		return;
#ifdef MADV_HUGEPAGE
	size_t lead = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);

	madvise((char *)start - lead, size + lead, MADV_HUGEPAGE);
#else
	(void)start;
#endif
}

void heap_tune_for_speed(void)
{
#ifdef __GLIBC__
	static char *volatile filler; /* Stays reachable, for leak checkers. */

	mallopt(M_MMAP_THRESHOLD, TUNED_BYTES + HUGE_PAGE_BYTES);
	mallopt(M_TRIM_THRESHOLD, 2 * TUNED_BYTES);

	/* As padding, since malloc() would fill a block of that size under $MALLOC_PERTURB_. */
	mallopt(M_TOP_PAD, TUNED_BYTES);
	filler = malloc(FIRST_FILLER_BYTES);
	mallopt(M_TOP_PAD, FIRST_FILLER_BYTES);
	if (!filler)
		return;

	/* The filler is never touched. It grows until the heap goes on just below a huge page. */
	const size_t least = FIRST_FILLER_BYTES + MODEST_BYTES;
	const size_t small = least + -((uintptr_t)filler + least) % HUGE_PAGE_BYTES;

	heap_ask_for_huge_pages(filler + small, TUNED_BYTES - small);
	filler = heap_check(realloc(filler, small - MODEST_BYTES));
#endif
}

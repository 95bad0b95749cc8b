/* The C library's allocator, for programs: running out ends them with a message. */
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include <stdarg.h>
#include <stddef.h>

/* Pass on @allocation, which must have succeeded. */
__attribute__((returns_nonnull)) void *heap_check(void *allocation);

__attribute__((returns_nonnull)) void *heap_zeroed(size_t count, size_t size);
__attribute__((returns_nonnull)) char *heap_copy(const char *text);
__attribute__((format(printf, 1, 2), returns_nonnull)) char *heap_format(const char *format, ...);
__attribute__((format(printf, 1, 0), returns_nonnull)) char *heap_format_list(const char *format,
									      va_list args);

/* Large tables are read in no order, which small pages make slow. Does nothing for a small one. */
void heap_ask_for_huge_pages(void *start, size_t size);

/*
 * For a short run: keep freed pages and take huge ones, since fresh pages cost more than parsing
 * does. It adds some megabytes to the peak. Call it once, early.
 */
void heap_tune_for_speed(void);

#endif

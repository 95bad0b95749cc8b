/* The C library's allocator, for programs: running out ends them with a message. */
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include <stddef.h>

/* Pass on @allocation, which must have succeeded. */
__attribute__((returns_nonnull)) void *heap_check(void *allocation);

__attribute__((returns_nonnull)) void *heap_zeroed(size_t count, size_t size);
__attribute__((returns_nonnull)) char *heap_copy(const char *text);
__attribute__((format(printf, 1, 2), returns_nonnull)) char *heap_format(const char *format, ...);

#endif

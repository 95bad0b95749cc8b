/* Memory and strings that last until the report is out. */
#ifndef PMUREPORT_POOL_H
#define PMUREPORT_POOL_H

#include "map.h"

extern struct arena pool;

#define NEW(type) ((type *)arena_zeroed(&pool, sizeof(type)))

/* The value of @type under @key, which is an object; see map_obtain(). */
#define OBTAIN(type, map, key, added) \
	((type *)map_obtain(&pool, map, &(key), sizeof(__typeof__(key)), sizeof(type), added))

/* The one copy of @text, so that equal strings have equal pointers. NULL stays NULL. */
const char *pool_text(const char *text);
__attribute__((format(printf, 1, 2), returns_nonnull)) const char *pool_format(const char *format,
									       ...);

#endif

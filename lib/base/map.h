/* From keys of any bytes to values that never move. A key that is a struct must have no padding. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include "index.h"
#include "vector.h"

/* Start it zeroed, and give it the same arena in each call. */
struct map {
	struct index index;
	VECTOR(void *) values; /* As they were added; the last takes the place of a removed one. */
};

/* The value under @key, or NULL. */
void *map_find(const struct map *map, const void *key, size_t key_size);

/* The same, but a missing value is added, zeroed. *@added, unless NULL, says whether it was. */
__attribute__((returns_nonnull)) void *map_obtain(struct arena *arena, struct map *map,
						  const void *key, size_t key_size,
						  size_t value_size, bool *added);

/* For a set of strings: add @text, and return whether it is new. */
bool map_add_text(struct arena *arena, struct map *map, const char *text);

/* The map's copy of the key of @value. A NUL follows it, so a set of strings needs no values. */
const void *map_key(const void *value);

/* For a map on the HEAP: free @value and its key; free everything and leave the map empty. */
void map_remove(struct map *map, void *value);
void map_free(struct map *map);

#endif

/* The files and directories that an output was made from. */
#ifndef GEN_DEPENDENCIES_H
#define GEN_DEPENDENCIES_H

#include <stdio.h>

#include "map.h"

/* The loader's depends_on function; @context is a map on the heap. No output may replace @path. */
void dependencies_add(void *context, const char *path);

/* Write the rules for @target that Make, Ninja and CMake read. */
void dependencies_write(const struct map *paths, FILE *stream, const char *target);

#endif

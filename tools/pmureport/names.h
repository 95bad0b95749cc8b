/* Function names as a programmer writes them. */
#ifndef PMUREPORT_NAMES_H
#define PMUREPORT_NAMES_H

#include <stdbool.h>
#include <stddef.h>

#define UNKNOWN_NAME "[unknown]"

/* A C++ or Rust @symbol demangled, from pool_text(); any other as it is. */
const char *name_demangle(const char *symbol);

/*
 * Whether the demangled @name is @wanted, a name or a shell pattern, apart from its parameters, ABI
 * tags, a suffix like ".cold" and, unless @wanted starts with "::", its outer scopes.
 */
bool name_matches(const char *name, const char *wanted);

/* @name without any of those. */
const char *name_alone(const char *name);

/* @name in @width bytes. Template arguments go first, then parameters, then its middle. */
const char *name_shorten(const char *name, size_t width);

#endif

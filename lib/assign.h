#ifndef LIB_ASSIGN_H
#define LIB_ASSIGN_H

#include <pmudb.h>

/* The first event of @among that finds no counter, and just those in its way; or 0. */
uint64_t pmudb__first_competitors(const uint64_t *allowed, uint64_t among);

#endif

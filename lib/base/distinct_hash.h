/* For an index whose keys are 32-bit numbers, and need not be kept or compared. */
#ifndef BASE_DISTINCT_HASH_H
#define BASE_DISTINCT_HASH_H

#include "index.h"

/* No two keys have the same one. */
static inline uint32_t distinct_hash(uint32_t key)
{
	const uint32_t product = key * 0x9e3779b1U;

	return product ^ product >> 16;
}

static inline bool hashes_suffice(const void *key, uint32_t row)
{
	(void)key;
	(void)row;
	return true;
}

#endif

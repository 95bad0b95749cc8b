/* An unsigned field of a row, whose size is known only from a table. */
#ifndef LOAD_SIZED_NUMBER_H
#define LOAD_SIZED_NUMBER_H

#include <stdint.h>

static inline uint64_t sized_number(const void *field, size_t size)
{
	if (size == sizeof(uint64_t))
		return *(const uint64_t *)field;
	if (size == sizeof(uint32_t))
		return *(const uint32_t *)field;
	return size == sizeof(uint16_t) ? *(const uint16_t *)field : *(const uint8_t *)field;
}

#endif

/* How names and digits are read. None of the @length bytes at a @name may be NUL. */
#ifndef LIB_NAME_H
#define LIB_NAME_H

#include "rows.h"

#if __STDC_HOSTED__
#include <string.h>
#else
void *memchr(const void *bytes, int byte, size_t length);
int memcmp(const void *a, const void *b, size_t length);
size_t strlen(const char *text);
int strncmp(const char *a, const char *b, size_t length);
#endif

/* Whether the string @known matches @length bytes at @name, in any case and with '-' for '_'. */
bool pmudb__name_matches(const char *known, const char *name, size_t length);

/* Whether it is the same to the letter. */
static inline bool pmu_name_equals(const char *known, const char *name, size_t length)
{
	return strncmp(known, name, length) == 0 && !known[length];
}

/* 16 for what is no hexadecimal digit. */
static inline unsigned digit_value(char digit)
{
	if (digit >= '0' && digit <= '9')
		return (unsigned)(digit - '0');
	digit |= 0x20;
	return digit >= 'a' && digit <= 'f' ? (unsigned)(digit - 'a' + 10) : 16;
}

const struct pmudb_event *pmudb__find_name(const struct pmudb_cpu *cpu, const char *name,
					   size_t length);

#endif

/* xxHash, inlined. */
#ifndef PROFILING_HASH_H
#define PROFILING_HASH_H

/* Read with memcpy(). On MIPS it would choose a cast that breaks strict aliasing. */
#define XXH_FORCE_MEMORY_ACCESS 0
#define XXH_INLINE_ALL
#include <xxhash.h>

#endif

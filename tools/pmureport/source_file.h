/* The lines of a source file, for listings. */
#ifndef PMUREPORT_SOURCE_FILE_H
#define PMUREPORT_SOURCE_FILE_H

#include "profile.h"

struct source_file {
	VECTOR(const char *) lines;
	const char *caveat; /* " (...)" if it is missing or may have changed; else "". */
};

/* The file that the compiler called @path, which comes from pool_text() or is NULL. */
const struct source_file *source_file_read(const struct profile *profile, const char *path);

/* Line @number, with its tabs expanded; or NULL. */
const char *source_file_line(const struct source_file *file, uint64_t number);

#endif

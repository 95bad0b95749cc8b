/*
 * A saved /proc/kallsyms. Reading all of one would be most of a short recording's cost, so each
 * function is searched for in place.
 */
#ifndef STREAMS_KALLSYMS_COPY_H
#define STREAMS_KALLSYMS_COPY_H

#include "names/kallsyms.h"

/* Start it zeroed. */
struct kallsyms_copy {
	char *text; /* NULL unless it is open. */
	size_t size;
	const char *first_line; /* Those of _stext and _etext. */
	const char *last_line;
	uint64_t start; /* Their addresses. */
	uint64_t end;
};

struct listed_function {
	uint64_t start;
	uint64_t end;
	char name[KALLSYMS_NAME_SIZE];
};

/* False unless @path is a file that shows where the kernel's own code starts and ends. */
bool kallsyms_copy_open(struct kallsyms_copy *copy, const char *path);

/* @address must lie in that code. */
void kallsyms_copy_find(const struct kallsyms_copy *copy, uint64_t address,
			struct listed_function *function);

void kallsyms_copy_close(struct kallsyms_copy *copy);

#endif

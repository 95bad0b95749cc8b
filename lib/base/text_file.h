/* Text files as people save them. */
#ifndef BASE_TEXT_FILE_H
#define BASE_TEXT_FILE_H

#include "arena.h"

enum text_file_status {
	TEXT_FILE_OK,
	TEXT_FILE_UNREADABLE,
	TEXT_FILE_NOT_TEXT,
	TEXT_FILE_OVER_LIMIT,
};

/* Start it zeroed, but for the limits. */
struct text_file {
	size_t most_bytes;
	size_t longest_line; /* 0 for any. */
	char *bytes; /* Three NULs follow them. On the HEAP, free them, after a failure too. */
	size_t size;
	size_t problem_at; /* After a failure: where in the bytes, and a sentence on it. */
	char problem[80];
};

/*
 * Read all of @fd, which may be a pipe, but give up at the first thing that is wrong. A byte order
 * mark and DOS's end-of-file byte are dropped, and a line that ends in CR alone ends in LF instead.
 */
enum text_file_status text_file_read(struct arena *arena, int fd, struct text_file *file);

#endif

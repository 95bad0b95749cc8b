/* Files in memory, within the limits, and ready for the lexer. */
#ifndef LOAD_SOURCE_H
#define LOAD_SOURCE_H

#include <stdint.h>
#include <sys/types.h>

#include "arena.h"
#include "text.h"
#include "vector.h"

struct loader;

struct source {
	const char *path;
	char *bytes; /* Ends in a newline, then the two NULs that flex needs. */
	size_t size;
	VECTOR(const char *) line_starts;
	size_t number;
	dev_t device;
	ino_t inode;
	const struct source *parent;
};

/*
 * Read @path. Returns NULL after reporting why it cannot be used, or silently where it does not
 * exist and @missing, which is then set, is not NULL.
 */
struct source *source_read(struct loader *loader, const char *path, bool *missing);

/* The file @name in @directory, or NULL where either is missing. */
struct source *source_read_optional(struct loader *loader, const char *directory, const char *name);

/* Make the result depend on the directory @path, if it is one: a new file there could change it. */
void source_watch_directory(struct loader *loader, const char *path);

/* A source with a copy of @text. */
struct source *source_of_text(struct loader *loader, const char *path, struct text text);

struct source *source_holding(const struct loader *loader, const char *at);

struct source_line {
	struct text text;
	unsigned number;
};

struct source_line source_line(struct loader *loader, struct source *source, const char *at);

#endif

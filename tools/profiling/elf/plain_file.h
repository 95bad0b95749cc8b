/* Opening files, and build ids, without libelf. */
#ifndef ELF_PLAIN_FILE_H
#define ELF_PLAIN_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Room for a build id in lower-case hex. Longer ids count as none. */
#define BUILD_ID_TEXT_SIZE (2 * 64 + 1)

/* Open @path to read if it is a regular file, without ever opening a FIFO or device; else -1. */
int open_regular_file(const char *path);

/* The same, as openat() finds @path; @flags may be O_NOFOLLOW. */
int open_regular_file_at(int directory, const char *path, int flags);

/* Whether a note with this type and name holds a build id. */
bool note_is_build_id(uint32_t type, const char *name, size_t name_size);

/* Write @size bytes of a build id as hex. */
void build_id_format(char text[BUILD_ID_TEXT_SIZE], const void *bytes, size_t size);

#endif

/* Keeping a store under its size cap, by dropping its oldest windows. */
#ifndef STORE_TRIM_H
#define STORE_TRIM_H

#include "write_access.h"

/* The bytes of the pages that are in use. */
uint64_t trim_measure(struct write_access *access);

/* Drop windows before @window until @bytes are enough, and commit. Returns the size that is left.
 */
uint64_t trim_store(struct write_access *access, uint64_t bytes, int64_t window);

/* Before the database is opened: if the disk has no room for that commit, trim in small steps. */
void trim_on_full_disk(struct write_access *access, uint64_t bytes);

#endif

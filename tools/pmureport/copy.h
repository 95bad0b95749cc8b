/* Copying a store, which pmud may be writing. */
#ifndef PMUREPORT_COPY_H
#define PMUREPORT_COPY_H

/* Make the new file @target, or samples.db in it if it is a directory. Exits on failure. */
void copy_store(const char *store, const char *target);

#endif

/*
 * The device and inode that the kernel gives in the record of a mapping. On overlayfs and Btrfs
 * they are not those of stat(), in ways that differ between releases, so we map the file and look.
 */
#ifndef NAMES_KERNEL_IDENTITY_H
#define NAMES_KERNEL_IDENTITY_H

#include <stdint.h>

struct kernel_identity {
	uint64_t device;
	uint64_t inode; /* 0 if it is not known. */
	uint64_t time;	/* Of that look, by the clock that perf uses unless it is told another. */
};

struct kernel_identity kernel_identity_of(const char *path);

#endif

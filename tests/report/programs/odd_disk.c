/* Preloaded, it acts as the file system in $ODD_DISK: "jffs2", or "nfs" mounted with nolock. */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool acts_as(const char *name)
{
	const char *chosen = getenv("ODD_DISK");

	return chosen && strcmp(chosen, name) == 0;
}

void *mmap64(void *start, size_t length, int protection, int flags, int fd, off64_t offset)
{
	struct stat status;

	if (acts_as("jffs2") && flags & MAP_SHARED && protection & PROT_WRITE &&
	    fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_size) {
		errno = EINVAL;
		return MAP_FAILED;
	}
	return mmap(start, length, protection, flags, fd, offset);
}

int fcntl64(int fd, int command, ...)
{
	va_list rest;

	va_start(rest, command);
	struct flock *lock = va_arg(rest, struct flock *);
	va_end(rest);

	bool asks = command == F_GETLK || command == F_OFD_GETLK;

	if (!acts_as("nfs") || !(asks || command == F_SETLK || command == F_OFD_SETLK))
		return (int)syscall(SYS_fcntl, fd, command, lock);
	if (asks)
		lock->l_type = F_UNLCK;
	return 0;
}

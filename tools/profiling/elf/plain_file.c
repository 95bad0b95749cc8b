#include "plain_file.h"

#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "heap.h"

int open_regular_file(const char *path)
{
	return open_regular_file_at(AT_FDCWD, path, 0);
}

int open_regular_file_at(int directory, const char *path, int flags)
{
	int handle = openat(directory, path, O_PATH | O_CLOEXEC | flags);
	struct stat status;
	int fd = -1;

	if (handle < 0)
		return -1;
	if (fstat(handle, &status) == 0 && S_ISREG(status.st_mode)) {
		char *same_file = heap_format("/proc/self/fd/%d", handle);

		/* O_NONBLOCK: the owner's lease on the file must not hold us up. */
		fd = open(same_file, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
		free(same_file);
	}
	close(handle);
	return fd;
}

bool note_is_build_id(uint32_t type, const char *name, size_t name_size)
{
	return type == NT_GNU_BUILD_ID && name_size == sizeof(ELF_NOTE_GNU) &&
	       memcmp(name, ELF_NOTE_GNU, name_size) == 0;
}

void build_id_format(char text[BUILD_ID_TEXT_SIZE], const void *bytes, size_t size)
{
	static const char digits[] = "0123456789abcdef";

	for (size_t i = 0; size <= BUILD_ID_TEXT_SIZE / 2 && i < size; i++) {
		uint8_t byte = ((const uint8_t *)bytes)[i];

		*text++ = digits[byte >> 4];
		*text++ = digits[byte & 15];
	}
	*text = '\0';
}

#include "process_view.h"

#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "heap.h"

char *process_route(enum route route, int tid, const char *path, uint64_t start, uint64_t end)
{
	switch (route) {
	case ROUTE_MAPPING:
		return heap_format("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, tid, start, end);
	case ROUTE_PROGRAM:
		return heap_format("/proc/%d/exe", tid);
	case ROUTE_THEIR_PATH:
		return heap_format("/proc/%d/root%s", tid, path);
	default:
		return heap_copy(path);
	}
}

size_t process_read_memory(int tid, uint64_t address, void *bytes, size_t size)
{
	char *memory = heap_format("/proc/%d/mem", tid);
	const int fd = open(memory, O_RDONLY | O_CLOEXEC);
	const ssize_t got = pread(fd, bytes, size, (off_t)address);

	if (fd >= 0)
		close(fd);
	free(memory);
	return got < 0 ? 0 : (size_t)got;
}

const void *process_own_vdso(size_t *size)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel passes it as a number. */
	const ElfW(Ehdr) *ours = (const void *)getauxval(AT_SYSINFO_EHDR);

	*size = ours ? ours->e_shoff + (size_t)ours->e_shnum * ours->e_shentsize : 0;
	return ours;
}

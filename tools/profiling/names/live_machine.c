#include "live_machine.h"

#include <inttypes.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

#include "heap.h"
#include "measure/clock.h"

/* The ways to a mapped file. Most are at their path, and /proc is slow to walk. */
enum route { ROUTE_OUR_PATH, ROUTE_MAPPING, ROUTE_PROGRAM, ROUTE_THEIR_PATH, ROUTE_COUNT };

static char *location_of(const struct mapping_report *report, enum route route)
{
	switch (route) {
	case ROUTE_MAPPING:
		return heap_format("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, report->pid,
				   report->start, report->end);
	case ROUTE_PROGRAM:
		return heap_format("/proc/%d/exe", report->pid);
	case ROUTE_THEIR_PATH:
		return heap_format("/proc/%d/root%s", report->pid, report->path);
	default:
		return heap_format("%s", report->path);
	}
}

/*
 * Without a build id, the inode must match. Btrfs and overlayfs report another device to stat(), so
 * that is compared only outside the process's own view. Inodes are reused, so the file
 * must not have changed since it was mapped.
 */
static bool may_be_mapped(const struct mapping_report *report, enum route route,
			  const struct stat *status)
{
	if (!S_ISREG(status->st_mode) || !status->st_size)
		return false;
	if (*report->build_id)
		return true;
	if (status->st_ino != report->inode ||
	    (route == ROUTE_OUR_PATH && status->st_dev != report->device))
		return false;

	const int64_t mapped = clock_to_wall(CLOCK_MONOTONIC, (int64_t)report->time);

	if (nanoseconds_of(status->st_ctim) <= mapped)
		return true;

	/* Renaming or deleting a file that is still mapped leaves its contents alone. */
	return (route == ROUTE_MAPPING || route == ROUTE_PROGRAM) &&
	       (!status->st_nlink || nanoseconds_of(status->st_mtim) <= mapped);
}

static bool is_wide(uint64_t address)
{
	return address > UINT32_MAX;
}

/* Every process of our word size has the same vDSO as we do. */
static struct mapped_file *find_vdso(struct files *files, const struct mapping_report *report)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel passes it as a number. */
	const ElfW(Ehdr) *ours = (const void *)getauxval(AT_SYSINFO_EHDR);

	if (!ours || is_wide(report->start) != is_wide((uintptr_t)ours))
		return NULL;
	return files_load_memory(files, ours,
				 ours->e_shoff + (size_t)ours->e_shnum * ours->e_shentsize,
				 report->path);
}

static struct mapped_file *find_file(struct files *files, const struct mapping_report *report)
{
	if (strcmp(report->path, "[vdso]") == 0)
		return find_vdso(files, report);
	for (enum route route = 0; *report->path == '/' && route < ROUTE_COUNT; route++) {
		char *location = location_of(report, route);
		struct mapped_file *file = NULL;
		struct stat status;

		if (stat(location, &status) == 0 && may_be_mapped(report, route, &status))
			file = files_load(files, location, &status, report->path);
		free(location);
		if (file && (!*report->build_id || !strcmp(file->image.build_id, report->build_id)))
			return file;
	}
	return NULL;
}

struct machine live_machine(void)
{
	const ino_t first_namespace = 0xeffffffc;
	struct stat status;

	/* Inside a pid namespace, every task outside it has pid 0 too. */
	bool inside = stat("/proc/self/ns/pid", &status) == 0 && status.st_ino != first_namespace;

	return (struct machine){ find_file, "", inside ? "idle or outside" : "idle", true };
}

#include "live_machine.h"

#include <string.h>
#include <unistd.h>

#include "heap.h"
#include "measure/clock.h"
#include "measure/process_view.h"
#include "measure/system.h"
#include "unwind/request.h"

int live_thread_of(int pid)
{
	char *root = heap_format("/proc/%d/root", pid);
	char *directory = heap_format("/proc/%d/task", pid);
	struct number_list threads = { 0 };

	if (access(root, F_OK))
		system_list_tasks(&threads, directory);

	const int tid = threads.count > 1 ? threads.items[1] : pid;

	free(threads.items);
	free(directory);
	free(root);
	return tid;
}

/* Files are overwritten and inodes reused, so it must not have changed since it was mapped. */
static bool is_as_mapped(const struct mapping_report *report, enum route route,
			 const struct stat *status)
{
	if (!clock_stamp_is_since(status->st_ctim, report->time))
		return true;

	/* Renaming or deleting a file that is still mapped leaves its contents alone. */
	return (route == ROUTE_MAPPING || route == ROUTE_PROGRAM) &&
	       (!status->st_nlink || !clock_stamp_is_since(status->st_mtim, report->time));
}

/*
 * In the process's own view, the same inode is enough. Otherwise, where stat() disagrees with the
 * record, the kernel is asked; about another inode only if @thorough.
 */
static struct mapped_file *try_route(struct files *files, const struct mapping_report *report,
				     const char *location, enum route route, bool thorough)
{
	struct stat status;

	if (stat(location, &status) || !S_ISREG(status.st_mode) || !status.st_size ||
	    (status.st_ino != report->inode) != thorough || !is_as_mapped(report, route, &status))
		return NULL;

	struct mapped_file *file = files_load(files, location, &status, report->path);

	if (!file || (!thorough && (route != ROUTE_OUR_PATH || status.st_dev == report->device)))
		return file;
	if (!file->identity.inode)
		file->identity = kernel_identity_of(location);
	return file->identity.device == report->device && file->identity.inode == report->inode
		       ? file
		       : NULL;
}

static struct mapped_file *read_vdso(struct files *files, const struct mapping_report *report)
{
	enum { LARGEST_VDSO = 1 << 20 };
	const size_t size =
		(size_t)earlier_of((int64_t)(report->end - report->start), LARGEST_VDSO);
	void *bytes = heap_zeroed(size, 1);
	struct mapped_file *file = NULL;

	if (process_read_memory(live_thread_of(report->pid), report->start, bytes, size) == size)
		file = files_load_memory(files, bytes, size, report->path);
	free(bytes);
	return file;
}

struct mapped_file *live_own_vdso(struct files *files)
{
	size_t size;
	const void *ours = process_own_vdso(&size);

	return ours ? files_load_memory(files, ours, size, "[vdso]") : NULL;
}

static struct mapped_file *find_vdso(struct files *files, const struct mapping_report *report)
{
	size_t size;
	const uintptr_t ours = (uintptr_t)process_own_vdso(&size);

	return ours && address_is_wide(report->start) == address_is_wide(ours)
		       ? live_own_vdso(files)
		       : read_vdso(files, report);
}

/* Where the first bytes of the deleted file in @report are mapped, or 0. */
static uint64_t find_deleted_start(const struct mapping_report *report, int tid)
{
	char *maps = system_read("/proc/%d/maps", tid);
	char *wanted = heap_format(" %s (deleted)", report->path);
	uint64_t found = 0;

	/* A line is "START-END RIGHTS OFFSET DEVICE INODE PATH". */
	for (char *rest = maps, *line; !found && (line = strsep(&rest, "\n"));) {
		char *end;

		if (!strstr(line, wanted))
			continue;

		const uint64_t start = strtoull(strsep(&line, " "), NULL, 16);

		if (strsep(&line, " ") && line && !strtoull(line, &end, 16) &&
		    (end = strchr(end + 1, ' ')) && strtoull(end, NULL, 10) == report->inode)
			found = start;
	}
	free(wanted);
	free(maps);
	return found;
}

/* Only root can open a deleted library. Its build id is in its first page, and leads to names. */
static struct mapped_file *identify_deleted(struct files *files,
					    const struct mapping_report *report, int tid)
{
	const bool generated = strncmp(report->path, "/memfd:", strlen("/memfd:")) == 0;
	const uint64_t start = generated ? 0 : find_deleted_start(report, tid);
	struct mapping_report identified = *report;
	uint64_t page[4096 / sizeof(uint64_t)];
	struct elf_file elf;

	if (!start || process_read_memory(tid, start, page, sizeof(page)) != sizeof(page) ||
	    !elf_file_open_memory(&elf, page, sizeof(page)))
		return NULL;
	identified.build_id = elf.build_id;

	struct mapped_file *file = files_unread(files, &identified);

	elf_file_close(&elf);
	return file;
}

static struct mapped_file *find_file(struct files *files, const struct mapping_report *report)
{
	if (strcmp(report->path, "[vdso]") == 0)
		return find_vdso(files, report);
	if (*report->path != '/' || !report->inode)
		return NULL;

	struct mapped_file *file = try_route(files, report, report->path, ROUTE_OUR_PATH, false);
	const int tid = file ? 0 : live_thread_of(report->pid);

	for (int turn = ROUTE_OUR_PATH + 1; !file && turn < 2 * ROUTE_COUNT; turn++) {
		char *location = process_route(turn % ROUTE_COUNT, tid, report->path, report->start,
					       report->end);

		file = try_route(files, report, location, turn % ROUTE_COUNT, turn >= ROUTE_COUNT);
		free(location);
	}
	return file ? file : identify_deleted(files, report, tid);
}

struct machine live_machine(struct kernel *kernel)
{
	const ino_t first_namespace = 0xeffffffc;
	struct stat status;

	/* Inside a pid namespace, every task outside it has pid 0 too. */
	bool inside = stat("/proc/self/ns/pid", &status) == 0 && status.st_ino != first_namespace;

	return (struct machine){ .find_file = find_file,
				 .place_in_kernel = kernel_place,
				 .owner = kernel,
				 .idle_name = inside ? "idle or outside" : "idle",
				 .elf_machine = UNWIND_HOST_MACHINE,
				 .big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__,
				 .live = true };
}

/* The line of the unified hierarchy is "0::PATH". */
char *live_cgroup_of(int pid)
{
	char *text = system_read("/proc/%d/cgroup", pid);
	char *path = NULL;

	for (char *rest = text, *line; !path && (line = strsep(&rest, "\n"));)
		if (strncmp(line, "0::", 3) == 0)
			path = heap_copy(line + 3);
	free(text);
	return path;
}

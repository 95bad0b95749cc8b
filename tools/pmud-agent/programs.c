#include "programs.h"

#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "build_id.h"
#include "heap.h"
#include "length.h"
#include "measure/clock.h"
#include "names/kernel_identity.h"
#include "records/wire.h"

enum { MOST_FILES = 1024, LARGEST_VDSO = 64000, MISC_BUILD_ID_HAS_SIZE = 1 << 15 };

struct file_version {
	uint64_t device; /* These two are as the mapping gave them. */
	uint64_t inode;
	int64_t changed;
};

struct sent_file {
	struct file_version version;
	struct build_id id;
};

static bool is_mapped_file(const char *location, const struct perf_record *record, bool ours)
{
	const struct record_mapping *mapping = &record->mapping;
	struct stat status;

	/* Files are overwritten and inodes reused. Deleting one leaves its contents alone. */
	if (stat(location, &status) ||
	    (status.st_nlink && clock_stamp_is_since(status.st_ctim, record->time)))
		return false;
	if (status.st_ino == mapping->inode && (!ours || status.st_dev == mapping->device))
		return true;

	const struct kernel_identity identity = kernel_identity_of(location);

	return identity.device == mapping->device && identity.inode == mapping->inode;
}

/* Returns whether the file was found. */
static bool find_build_id(const struct perf_record *record, struct build_id *id)
{
	const struct record_mapping *mapping = &record->mapping;
	char *locations[] = {
		heap_copy(mapping->path),
		heap_format("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, record->pid, mapping->start,
			    mapping->start + mapping->size),
		heap_format("/proc/%d/exe", record->pid),
		heap_format("/proc/%d/root%s", record->pid, mapping->path),
	};
	bool found = false;

	for (size_t i = 0; i < LENGTH(locations); i++) {
		if (!found && (found = is_mapped_file(locations[i], record, i == 0)))
			*id = build_id_of(locations[i]);
		free(locations[i]);
	}
	return found;
}

static void send_build_id(struct programs *programs, const struct perf_record *record)
{
	const char *path = record->mapping.path;
	struct file_version version = { record->mapping.device, record->mapping.inode, 0 };
	struct stat status;
	bool added;

	if (programs->files.values.count == MOST_FILES) {
		map_free(&programs->files);
		programs->forgot = true;
	}

	struct sent_file *sent =
		map_obtain(HEAP, &programs->files, path, strlen(path), sizeof(*sent), &added);
	struct {
		int32_t machine;
		struct build_id id;
	} fields = { .machine = -1 };

	if (stat(path, &status) == 0)
		version.changed = nanoseconds_of(status.st_ctim);
	if (memcmp(&version, &sent->version, sizeof(version)) == 0)
		return;

	const bool found = find_build_id(record, &fields.id);

	sent->version = found ? version : (struct file_version){ 0 };
	/* An empty id takes back the last. One may have been sent before the map was emptied. */
	if (memcmp(&fields.id, &sent->id, sizeof(fields.id)) != 0 || (added && programs->forgot))
		link_add(programs->link, WIRE_BUILD_ID,
			 PERF_RECORD_MISC_USER | MISC_BUILD_ID_HAS_SIZE, &fields, sizeof(fields),
			 TEXTS(path), NULL);
	sent->id = fields.id;
}

static bool is_wide(uint64_t address)
{
	return address > UINT32_MAX;
}

/* Every process of our word size has the same vDSO as we do. Returns the size, or 0. */
static size_t copy_vdso(const struct perf_record *record, void *bytes)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel passes it as a number. */
	const ElfW(Ehdr) *ours = (const void *)getauxval(AT_SYSINFO_EHDR);
	const struct record_mapping *mapping = &record->mapping;

	if (ours && is_wide(mapping->start) == is_wide((uintptr_t)ours)) {
		const size_t size = ours->e_shoff + (size_t)ours->e_shnum * ours->e_shentsize;

		memcpy(bytes, ours, size <= LARGEST_VDSO ? size : 0);
		return size <= LARGEST_VDSO ? size : 0;
	}

	char *memory = heap_format("/proc/%d/mem", record->pid);
	const int fd = open(memory, O_RDONLY | O_CLOEXEC);
	const ssize_t size =
		pread(fd, bytes, (size_t)earlier_of((int64_t)mapping->size, LARGEST_VDSO),
		      (off_t)mapping->start);

	if (fd >= 0)
		close(fd);
	free(memory);

	/* The process may have become another program since. */
	return size > SELFMAG && memcmp(bytes, ELFMAG, SELFMAG) == 0 ? (size_t)size : 0;
}

static bool send_vdso(struct link *link, const struct perf_record *record)
{
	const size_t words_size = 2 * sizeof(uint64_t);
	uint64_t *words = heap_zeroed(words_size + LARGEST_VDSO, 1);
	const size_t size = copy_vdso(record, words + 2);

	words[0] = WIRE_VDSO;
	words[1] = size;
	if (size)
		link_add(link, WIRE_EXTRA, 0, words, words_size + size, NULL, NULL);
	free(words);
	return size;
}

void programs_send(struct programs *programs, const struct perf_record *record)
{
	const struct record_mapping *mapping = &record->mapping;
	bool *vdso_sent = &programs->vdso_sent[is_wide(mapping->start)];

	if (*mapping->path == '/' && mapping->inode)
		send_build_id(programs, record);
	else if (!*vdso_sent && strcmp(mapping->path, "[vdso]") == 0)
		*vdso_sent = send_vdso(programs->link, record);
}

void programs_free(struct programs *programs)
{
	map_free(&programs->files);
}

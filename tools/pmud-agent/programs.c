#include "programs.h"

#include <elf.h>
#include <string.h>
#include <sys/stat.h>

#include "build_id.h"
#include "heap.h"
#include "measure/clock.h"
#include "measure/process_view.h"
#include "names/kernel_identity.h"
#include "records/wire.h"

enum { MOST_FILES = 1024, LARGEST_VDSO = 64000 };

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
	bool found = false;

	for (enum route route = ROUTE_OUR_PATH; !found && route < ROUTE_COUNT; route++) {
		char *location = process_route(route, record->pid, mapping->path, mapping->start,
					       mapping->start + mapping->size);

		found = is_mapped_file(location, record, route == ROUTE_OUR_PATH);
		if (found)
			*id = build_id_of(location);
		free(location);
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
			 PERF_RECORD_MISC_USER | WIRE_BUILD_ID_HAS_SIZE, &fields, sizeof(fields),
			 TEXTS(path), NULL);
	sent->id = fields.id;
}

/* Returns the size, or 0. */
static size_t copy_vdso(const struct perf_record *record, void *bytes)
{
	const struct record_mapping *mapping = &record->mapping;
	size_t size;
	const void *ours = process_own_vdso(&size);

	if (ours && address_is_wide(mapping->start) == address_is_wide((uintptr_t)ours)) {
		size = size <= LARGEST_VDSO ? size : 0;
		memcpy(bytes, ours, size);
		return size;
	}
	size = process_read_memory(record->pid, mapping->start, bytes,
				   mapping->size < LARGEST_VDSO ? (size_t)mapping->size
								: LARGEST_VDSO);

	/* The process may have become another program since. */
	return size > SELFMAG && memcmp(bytes, ELFMAG, SELFMAG) == 0 ? size : 0;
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
	bool *vdso_sent = &programs->vdso_sent[address_is_wide(mapping->start)];

	if (*mapping->path == '/' && mapping->inode)
		send_build_id(programs, record);
	else if (!*vdso_sent && strcmp(mapping->path, "[vdso]") == 0)
		*vdso_sent = send_vdso(programs->link, record);
}

void programs_free(struct programs *programs)
{
	map_free(&programs->files);
}

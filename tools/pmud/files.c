#include "files.h"

#include <inttypes.h>
#include <link.h>
#include <stdlib.h>
#include <sys/auxv.h>

#include "heap.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "measure/clock.h"

enum {
	/* A small file is read at once, because a rebuild may overwrite it before its first sample.
	 */
	SMALL_FILE = 256 << 10,
	MOST_OPEN_FILES = 256,
	/* Symbols outlive their last process a little, for the next run of the same program. */
	SWEEPS_TO_KEEP = 10,
	MOST_KEPT_FILES = 1024,
};

/* The file under @key, which is freed or taken over. A new one has no path yet. */
static struct mapped_file *intern(struct files *files, char *key)
{
	struct mapped_file *file;

	HASH_FIND_STR(files->table, key, file);
	if (file) {
		free(key);
	} else {
		file = heap_zeroed(1, sizeof(*file));
		file->key = key;
		HASH_ADD_KEYPTR(hh, files->table, key, strlen(key), file);
	}
	file->idle = 0;
	return file;
}

static void name_file(struct mapped_file *file, enum store_image_kind kind, const char *path,
		      const char *build_id)
{
	image_init(&file->image, kind, path);
	snprintf(file->image.build_id, sizeof(file->image.build_id), "%s", build_id);
	if (!*build_id)
		file->image.fingerprint = XXH3_64bits(file->key, strlen(file->key));
}

struct mapped_file *files_unread(struct files *files, const struct mapping_report *report)
{
	struct mapped_file *file =
		intern(files, heap_format("unread %s %" PRIx64 " %" PRIx64 " %s", report->build_id,
					  report->device, report->inode, report->path));

	if (!file->image.path) {
		name_file(file, STORE_IMAGE_UNREAD, report->path, report->build_id);
		file->device = report->device;
		file->inode = report->inode;
	}
	return file;
}

static bool is_unchanged(const struct mapped_file *file)
{
	struct stat status;

	return file->elf.fd < 0 ||
	       (fstat(file->elf.fd, &status) == 0 && (uint64_t)status.st_size == file->size &&
		nanoseconds_of(status.st_mtim) == file->modified && status.st_ino == file->inode &&
		status.st_dev == file->device);
}

static void close_elf(struct files *files, struct mapped_file *file)
{
	if (file->elf.elf) {
		elf_file_close(&file->elf);
		files->open_count--;
	}
}

static void read_symbols(struct files *files, struct mapped_file *file)
{
	elf_file_functions(&file->elf, &file->symbols);
	if (!is_unchanged(file))
		symbol_table_free(&file->symbols);
	close_elf(files, file);
}

/* Take over the headers in file->elf. */
static void adopt_elf(struct files *files, struct mapped_file *file, const char *path)
{
	name_file(file, STORE_IMAGE_ELF, path, file->elf.build_id);
	file->image.symbols = &file->symbols;
	file->segments = file->elf.segments;
	file->segment_count = file->elf.segment_count;
	file->elf.segments = NULL;
	file->elf.segment_count = 0;
	files->open_count++;
	if (file->size <= SMALL_FILE || files->open_count > MOST_OPEN_FILES)
		read_symbols(files, file);
}

static void forget(struct files *files, struct mapped_file *file)
{
	/* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it cannot follow uthash's links. */
	HASH_DEL(files->table, file);
	close_elf(files, file);
	symbol_table_free(&file->symbols);
	free(file->segments);
	free(file->image.path);
	free(file->key);
	free(file);
}

static char *key_for(const struct stat *status, const char *path)
{
	return heap_format("%jx %jx %jx %" PRIx64 " %" PRIx64 " %s", (uintmax_t)status->st_dev,
			   (uintmax_t)status->st_ino, (uintmax_t)status->st_size,
			   nanoseconds_of(status->st_mtim), nanoseconds_of(status->st_ctim), path);
}

/* The ELF file that is at @location and has @status, under the name @path; or NULL. */
static struct mapped_file *load(struct files *files, const char *location,
				const struct stat *status, const char *path)
{
	struct mapped_file *file = intern(files, key_for(status, path));

	if (file->image.path)
		return file;
	file->device = status->st_dev;
	file->inode = status->st_ino;
	file->size = (uint64_t)status->st_size;
	file->modified = nanoseconds_of(status->st_mtim);
	if (elf_file_open(&file->elf, open_regular_file(location))) {
		if (file->elf.segment_count && is_unchanged(file)) {
			adopt_elf(files, file, path);
			return file;
		}
		elf_file_close(&file->elf);
	}
	forget(files, file);
	return NULL;
}

/* The ways to a mapped file, the surest first. */
enum route { ROUTE_MAPPING, ROUTE_PROGRAM, ROUTE_THEIR_PATH, ROUTE_OUR_PATH, ROUTE_COUNT };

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
	if (nanoseconds_of(status->st_ctim) <= report->time)
		return true;

	/* Renaming or deleting a file that is still mapped leaves its contents alone. */
	return route <= ROUTE_PROGRAM &&
	       (!status->st_nlink || nanoseconds_of(status->st_mtim) <= report->time);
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
		return files_unread(files, report);

	struct mapped_file *file = intern(files, heap_format("vdso"));

	if (!file->image.path) {
		size_t size = ours->e_shoff + (size_t)ours->e_shnum * ours->e_shentsize;
		void *copy = memcpy(heap_zeroed(size, 1), ours, size);

		if (elf_file_open_memory(&file->elf, copy, size))
			adopt_elf(files, file, report->path);
		else
			name_file(file, STORE_IMAGE_UNREAD, report->path, "");
		free(copy);
	}
	return file;
}

/* Most mappings are of a file that we have met, at the same path; /proc is slow to walk. */
static struct mapped_file *find_known(const struct files *files,
				      const struct mapping_report *report)
{
	struct mapped_file *file;
	struct stat status;

	if (!*report->build_id || stat(report->path, &status))
		return NULL;

	char *key = key_for(&status, report->path);

	HASH_FIND_STR(files->table, key, file);
	free(key);
	return file && strcmp(file->image.build_id, report->build_id) == 0 ? file : NULL;
}

struct mapped_file *files_find(struct files *files, const struct mapping_report *report)
{
	if (strcmp(report->path, "[vdso]") == 0)
		return find_vdso(files, report);

	if (*report->path != '/')
		return files_unread(files, report);

	struct mapped_file *known = find_known(files, report);

	if (known) {
		known->idle = 0;
		return known;
	}
	for (enum route route = 0; route < ROUTE_COUNT; route++) {
		char *location = location_of(report, route);
		struct mapped_file *file = NULL;
		struct stat status;

		if (stat(location, &status) == 0 && may_be_mapped(report, route, &status))
			file = load(files, location, &status, report->path);
		free(location);
		if (file && (!*report->build_id || !strcmp(file->image.build_id, report->build_id)))
			return file;
	}
	return files_unread(files, report);
}

struct place files_place(struct files *files, struct mapped_file *file, uint64_t offset)
{
	struct place place = { &file->image, offset };

	if (file->elf.elf)
		read_symbols(files, file);
	if (file->image.kind == STORE_IMAGE_ELF &&
	    !elf_segments_address(file->segments, file->segment_count, offset, &place.address))
		return (struct place){ 0 };
	return place;
}

void files_sweep(struct files *files)
{
	struct mapped_file *file;
	struct mapped_file *next;

	HASH_ITER(hh, files->table, file, next)
	{
		if (file->users)
			file->idle = 0;
		else if (file->elf.elf || ++file->idle > SWEEPS_TO_KEEP ||
			 HASH_COUNT(files->table) > MOST_KEPT_FILES)
			forget(files, file);
	}
}

void files_free(struct files *files)
{
	struct mapped_file *file;
	struct mapped_file *next;

	HASH_ITER(hh, files->table, file, next)
	{
		forget(files, file);
	}
}

#include "files.h"

#include <elfutils/libdwelf.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "elf_gaps.h"
#include "file_unwinder.h"
#include "hash.h"
#include "heap.h"
#include "measure/clock.h"

enum {
	/* A small file is read at once, since a rebuild may overwrite it before any sample. */
	SMALL_FILE = 256 << 10,
	MOST_OPEN_FILES = 256,
	MOST_GAPS_FDS = 512,
	/* Symbols outlive their last process a little, for the next run of the same program. */
	SWEEPS_TO_KEEP = 10,
	MOST_KEPT_FILES = 1024,
};

/* The file under @key, which is freed. A new one has no path yet. */
static struct mapped_file *intern(struct files *files, char *key)
{
	bool added;
	struct mapped_file *file =
		map_obtain(HEAP, &files->known, key, strlen(key), sizeof(*file), &added);

	free(key);
	if (added)
		file->unwinder_fd = file->gaps_fd = -1;
	file->machine = files->machine;
	file->idle = 0;
	return file;
}

static void name_file(struct mapped_file *file, enum store_image_kind kind, const char *path,
		      const char *build_id)
{
	code_image_init(&file->image, kind, path);
	snprintf(file->image.build_id, sizeof(file->image.build_id), "%s", build_id);
	if (!*build_id)
		file->image.fingerprint = XXH3_64bits(map_key(file), strlen(map_key(file)));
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

static bool is_unchanged(const struct mapped_file *file, int fd)
{
	struct stat status;

	return fd < 0 || (fstat(fd, &status) == 0 && (uint64_t)status.st_size == file->size &&
			  nanoseconds_of(status.st_mtim) == file->modified &&
			  status.st_ino == file->inode && status.st_dev == file->device);
}

static void close_elf(struct files *files, struct mapped_file *file)
{
	if (file->elf.elf) {
		elf_file_close(&file->elf);
		files->open_count--;
	}
}

static void close_gaps(struct mapped_file *file)
{
	if (file->gaps_fd >= 0)
		close(file->gaps_fd);
	file->gaps_fd = -1;
}

/* Most files are sampled only where they have symbols, so the rest is read when it is missed. */
static const struct symbol *find_missing(void *owner, uint64_t address)
{
	struct mapped_file *file = owner;
	const struct symbol *symbol = NULL;
	struct elf_file elf;

	if (file->gaps_fd < 0)
		return NULL;
	if (is_unchanged(file, file->gaps_fd) && elf_file_open(&elf, dup(file->gaps_fd))) {
		symbol = elf_gaps_fill(&elf, &file->symbols, &file->gap_sources, address);
		elf_file_close(&elf);
		if (!is_unchanged(file, file->gaps_fd)) {
			symbol_table_free(&file->symbols);
			symbol = NULL;
		}
	}
	if (!symbol || file->gap_sources == ELF_GAP_SOURCES)
		close_gaps(file);
	return symbol;
}

/* Take the descriptor from @elf for find_missing(); or, if none can be kept, read it all now. */
static void prepare_gaps(struct files *files, struct mapped_file *file, struct elf_file *elf)
{
	if (elf->fd < 0 || files->gaps_fd_count >= MOST_GAPS_FDS) {
		elf_gaps_fill(elf, &file->symbols, &file->gap_sources, UINT64_MAX);
		return;
	}
	file->gaps_fd = elf->fd;
	elf->fd = -1;
	files->gaps_fd_count++;
}

static void read_symbols(struct files *files, struct mapped_file *file)
{
	GElf_Word checksum;
	const char *link =
		files->unwinding ? dwelf_elf_gnu_debuglink(file->elf.elf, &checksum) : NULL;

	file->debug_link = link ? heap_copy(link) : NULL;
	elf_file_functions(&file->elf, &file->symbols);
	if (!*file->image.build_id && file->elf.fd >= 0)
		file->image.fingerprint = elf_file_fingerprint(&file->elf);
	prepare_gaps(files, file, &file->elf);
	if (!is_unchanged(file, file->gaps_fd < 0 ? file->elf.fd : file->gaps_fd))
		symbol_table_free(&file->symbols);
	close_elf(files, file);
}

/* Take over the headers in file->elf. */
static void adopt_elf(struct files *files, struct mapped_file *file, const char *path)
{
	name_file(file, STORE_IMAGE_ELF, path, file->elf.build_id);
	file->image.symbols = &file->symbols;
	file->image.find_missing = find_missing;
	file->image.owner = file;
	file->segments = heap_zeroed(file->elf.segment_count + 1, sizeof(*file->segments));
	file->segment_count = file->elf.segment_count;
	for (size_t i = 0; i < file->segment_count; i++)
		file->segments[i] = file->elf.segments[i];
	files->open_count++;
	if (file->size <= SMALL_FILE || files->open_count > MOST_OPEN_FILES)
		read_symbols(files, file);
}

static void close_unwinder(struct mapped_file *file)
{
	unwind_file_close(file->unwinder);
	if (file->unwinder_fd >= 0)
		close(file->unwinder_fd);
	file->unwinder = NULL;
	file->unwinder_fd = -1;
}

static void forget(struct files *files, struct mapped_file *file)
{
	close_elf(files, file);
	close_gaps(file);
	close_unwinder(file);
	symbol_table_free(&file->symbols);
	free(file->segments);
	free(file->debug_link);
	free(file->image.path);
	map_remove(&files->known, file);
}

static char *key_for(const struct stat *status, const char *path)
{
	return heap_format("%jx %jx %jx %" PRIx64 " %" PRIx64 " %s", (uintmax_t)status->st_dev,
			   (uintmax_t)status->st_ino, (uintmax_t)status->st_size,
			   nanoseconds_of(status->st_mtim), nanoseconds_of(status->st_ctim), path);
}

/* A file that is mapped anew, after a sweep has closed it. */
static void reopen_gaps(struct files *files, struct mapped_file *file, const char *location)
{
	struct elf_file elf;

	if (file->elf.elf || file->gaps_fd >= 0 || file->gap_sources == ELF_GAP_SOURCES ||
	    !elf_file_open(&elf, open_regular_file(location)))
		return;
	if (is_unchanged(file, elf.fd))
		prepare_gaps(files, file, &elf);
	elf_file_close(&elf);
}

static struct mapped_file *load(struct files *files, const char *location,
				const struct stat *status, const char *path)
{
	struct mapped_file *file = intern(files, key_for(status, path));

	if (file->image.path) {
		reopen_gaps(files, file, location);
		return file;
	}
	file->device = status->st_dev;
	file->inode = status->st_ino;
	file->size = (uint64_t)status->st_size;
	file->modified = nanoseconds_of(status->st_mtim);
	if (elf_file_open(&file->elf, open_regular_file(location))) {
		if (file->elf.segment_count && is_unchanged(file, file->elf.fd)) {
			adopt_elf(files, file, path);
			return file;
		}
		elf_file_close(&file->elf);
	}
	forget(files, file);
	return NULL;
}

struct mapped_file *files_load(struct files *files, const char *location, const struct stat *status,
			       const char *path)
{
	struct mapped_file *file = load(files, location, status, path);

	if (file && files->unwinding && !file->unwinder && file->unwinder_fd < 0)
		file->unwinder_fd = open_regular_file(location);
	return file;
}

struct mapped_file *files_load_memory(struct files *files, const void *bytes, size_t size,
				      const char *path)
{
	struct mapped_file *file =
		intern(files, heap_format("%" PRIx64 " %s", XXH3_64bits(bytes, size), path));
	const struct unwind_helpers helpers = file_unwinder_helpers(file);

	if (!file->image.path) {
		void *copy = memcpy(heap_zeroed(size, 1), bytes, size);

		if (elf_file_open_memory(&file->elf, copy, size))
			adopt_elf(files, file, path);
		else
			name_file(file, STORE_IMAGE_UNREAD, path, "");
		free(copy);
	}
	if (files->unwinding && !file->unwinder)
		file->unwinder = unwind_file_open_memory(bytes, size, &helpers);
	return file;
}

struct mapped_file *files_find(struct files *files, const struct mapping_report *report)
{
	struct mapped_file *file = files->machine->find_file(files, report);

	return file ? file : files_unread(files, report);
}

struct code_place files_place(struct files *files, struct mapped_file *file, uint64_t offset)
{
	struct code_place place = { &file->image, offset };

	if (file->elf.elf)
		read_symbols(files, file);
	if (file->image.kind == STORE_IMAGE_ELF &&
	    !elf_segments_address(file->segments, file->segment_count, offset, &place.address))
		return (struct code_place){ 0 };
	return place;
}

struct unwind_file *files_unwinder(struct files *files, struct mapped_file *file)
{
	if (file->unwinder_fd < 0)
		return file->unwinder;
	if (file->elf.elf)
		read_symbols(files, file);
	if (is_unchanged(file, file->unwinder_fd)) {
		const struct unwind_helpers helpers = file_unwinder_helpers(file);

		file->unwinder = unwind_file_open(file->unwinder_fd, &helpers);
		file->unwinder_fd = -1;
	} else {
		close_unwinder(file);
	}
	return file->unwinder;
}

/* An unused file is not held open: that would keep its file system busy. */
void files_sweep(struct files *files)
{
	files->gaps_fd_count = 0;
	for (size_t i = files->known.values.count; i--;) {
		struct mapped_file *file = files->known.values.items[i];

		if (file->users) {
			file->idle = 0;
			files->gaps_fd_count += file->gaps_fd >= 0;
		} else if (file->elf.elf || ++file->idle > SWEEPS_TO_KEEP ||
			   files->known.values.count > MOST_KEPT_FILES) {
			forget(files, file);
		} else {
			close_gaps(file);
			close_unwinder(file);
		}
	}
}

void files_free(struct files *files)
{
	while (files->known.values.count)
		forget(files, files->known.values.items[files->known.values.count - 1]);
	map_free(&files->known);
	free(files->anonymous.path);
}

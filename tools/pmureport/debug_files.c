#include "debug_files.h"

#include <elfutils/libdwelf.h>
#include <fts.h>
#include <string.h>

#include "elf/elf_bytes.h"
#include "heap.h"
#include "names/debug_places.h"
#include "names/sysroot.h"
#include "output_file.h"
#include "progress.h"

struct file_hunt {
	const struct image *image;
	const char *link; /* The debug file that a stripped file names. */
	struct debug_files found;
};

bool debug_file_open(struct elf_file *file, const char *path, const struct image *image)
{
	if (!elf_file_open(file, open_regular_file(path)))
		return false;
	if (strcmp(file->build_id, image->build_id) == 0 &&
	    (image->build_id[0] ||
	     elf_file_fingerprint(file) == strtoull(image->fingerprint, NULL, 16)))
		return true;
	elf_file_close(file);
	return false;
}

bool debug_file_section(Elf *elf, const char *name, GElf_Shdr *header)
{
	return gelf_getshdr(elf_section_named(elf, name), header);
}

static bool has_content(const struct elf_file *file, const char *section)
{
	GElf_Shdr header;

	return debug_file_section(file->elf, section, &header) && header.sh_type != SHT_NOBITS;
}

static bool is_over(const struct file_hunt *hunt)
{
	return hunt->found.symbols && hunt->found.dwarf && hunt->found.code;
}

static void take_what_is_new(struct file_hunt *hunt, const struct elf_file *file, const char *path)
{
	struct debug_files *found = &hunt->found;
	GElf_Word checksum;

	if (!found->symbols && has_content(file, ".symtab"))
		found->symbols = path;
	if (!found->dwarf && (has_content(file, ".debug_info") ||
			      has_content(file, ".zdebug_info") || has_content(file, ".debug_str")))
		found->dwarf = path;
	if (!hunt->link)
		hunt->link = pool_text(dwelf_elf_gnu_debuglink(file->elf, &checksum));

	/* A debug file keeps the segments' addresses, but not their offsets. */
	if (!found->code && has_content(file, ".text")) {
		GElf_Ehdr header;
		size_t size = file->segment_count * sizeof(*file->segments);

		found->code = path;
		found->machine = gelf_getehdr(file->elf, &header) ? header.e_machine : EM_NONE;
		found->segments =
			size ? memcpy(arena_zeroed(&pool, size), file->segments, size) : NULL;
		found->segment_count = file->segment_count;
	}
}

static void try_path(struct file_hunt *hunt, const char *path)
{
	struct elf_file file;

	if (is_over(hunt) || !debug_file_open(&file, path, hunt->image))
		return;
	output_file_protect(path);
	take_what_is_new(hunt, &file, path);
	elf_file_close(&file);
}

/* Another machine's paths and links must not lead out of its sysroot. @root may be NULL. */
static void try_under(struct file_hunt *hunt, const char *root, const char *path)
{
	char *resolved = is_over(hunt) ? NULL : sysroot_resolve(root, path);

	if (resolved)
		try_path(hunt, pool_text(resolved));
	free(resolved);
}

#define TRY(hunt, root, ...) try_under(hunt, root, pool_format(__VA_ARGS__))

static void try_debug_place(struct file_hunt *hunt, const char *root, int number)
{
	const struct image *image = hunt->image;
	char *place = debug_place(number, image->path, image->build_id,
				  hunt->link ? hunt->link : pool_format("%s.debug", image->name));

	if (place)
		try_under(hunt, root, place);
	free(place);
}

/* The first place goes by the build id. The others need the link in the image's own file. */
static void try_root(struct file_hunt *hunt, const char *root)
{
	const struct image *image = hunt->image;

	try_debug_place(hunt, root, 0);
	if (image->kind == STORE_IMAGE_KERNEL) {
		TRY(hunt, root, SYSTEM_DEBUG_FOLDER "/boot/vmlinux-%s", image->kernel_release);
		TRY(hunt, root, SYSTEM_DEBUG_FOLDER "/lib/modules/%s/vmlinux",
		    image->kernel_release);
	}
	if (image->path[0] == '/')
		try_under(hunt, root, image->path);
	for (int number = 1; number < DEBUG_PLACE_COUNT; number++)
		try_debug_place(hunt, root, number);
}

static void index_file(struct debug_search *search, const char *path)
{
	struct elf_file file;

	if (!elf_file_open(&file, open_regular_file(path)))
		return;
	progress_show("Looking for debug files:", path);

	const char *id = pool_text(file.build_id);
	struct strings *paths = OBTAIN(struct strings, &search->paths_by_build_id, id, NULL);

	*VECTOR_ADD(&pool, paths->list) = pool_text(path);
	elf_file_close(&file);
}

static void scan_folder(struct debug_search *search, const char *folder)
{
	FTS *walk = heap_check(fts_open((char *[]){ (char *)folder, NULL },
					FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL));

	for (const FTSENT *entry; (entry = fts_read(walk));)
		if (entry->fts_info == FTS_F || entry->fts_info == FTS_SL)
			index_file(search, entry->fts_path);
	fts_close(walk);
}

/* A user's folder may hold its files under any names, so it is read whole, once. */
static void try_scanned_files(struct file_hunt *hunt, struct debug_search *search)
{
	for (size_t i = 0; !search->scanned && i < search->folders.list.count; i++)
		scan_folder(search, search->folders.list.items[i]);
	search->scanned = true;

	const char *id = pool_text(hunt->image->build_id);
	const struct strings *paths = OBTAIN(struct strings, &search->paths_by_build_id, id, NULL);

	VECTOR_EACH(path, paths->list)
		try_path(hunt, *path);
}

struct debug_files debug_files_find(struct debug_search *search, const struct image *image)
{
	struct file_hunt hunt = { .image = image };

	/* Only a file that pmud could read has a fingerprint of its code. */
	if (!image->build_id[0] && (image->kind != STORE_IMAGE_ELF || !image->fingerprint[0]))
		return hunt.found;

	try_path(&hunt, image->file);
	VECTOR_EACH(folder, search->folders.list)
		if (image->build_id[0])
			TRY(&hunt, NULL, "%s/.build-id/%.2s/%s.debug", *folder, image->build_id,
			    image->build_id + 2);
	VECTOR_EACH(sysroot, search->sysroots.list)
		try_root(&hunt, *sysroot);
	try_root(&hunt, NULL);
	if (!hunt.found.symbols || !hunt.found.dwarf ||
	    (!hunt.found.code && (search->wants_code || image->kind == STORE_IMAGE_UNREAD)))
		try_scanned_files(&hunt, search);
	return hunt.found;
}

#include "debug_info.h"

#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>
#include <string.h>

#include "heap.h"
#include "names/elf_gaps.h"
#include "path.h"
#include "progress.h"

struct debug_info {
	struct debug_files files;
	uint64_t kernel_start; /* The file's address of _stext; 0 for other images. */

	bool symbols_read;
	struct symbol_table symbols;

	bool own_read;
	struct symbol_table own_symbols;

	bool lines_read;
	struct source_lines *lines;
	uint64_t module_start;	 /* Where libdwfl laid out a kernel module's code. */
	VECTOR(void *) sessions; /* The handles that hold the DWARF. */
};

/* libdwfl must read the file that we chose and look for no other. */
static int find_nothing(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			const char *file, const char *link, GElf_Word checksum, char **found)
{
	(void)module, (void)data, (void)name, (void)base;
	(void)file, (void)link, (void)checksum, (void)found;
	return -1;
}

/* libdwfl rather than libdw alone, because a kernel module's DWARF needs relocating. */
static Dwfl_Module *open_module(struct debug_info *info, const char *path,
				const struct image *image)
{
	static const Dwfl_Callbacks callbacks = { .find_debuginfo = find_nothing,
						  .section_address = dwfl_offline_section_address };
	struct elf_file file;

	if (!path || !debug_file_open(&file, path, image))
		return NULL;
	progress_show("Reading debug information:", path);

	Dwfl *session = heap_check(dwfl_begin(&callbacks));
	Dwfl_Module *module = dwfl_report_offline(session, path, path, file.fd);

	if (module)
		file.fd = -1;
	elf_file_close(&file);
	dwfl_report_end(session, NULL, NULL);
	*VECTOR_ADD(&pool, info->sessions) = session;
	return module;
}

/* Its address in the file, or 0. A version after the name does not count. */
static uint64_t find_symbol(Dwfl_Module *module, const char *wanted)
{
	int count = dwfl_module_getsymtab(module);
	size_t length = strlen(wanted);

	for (int i = 0; i < count; i++) {
		GElf_Addr address;
		GElf_Sym symbol;
		GElf_Word section;
		Dwarf_Addr bias;
		const char *name = dwfl_module_getsym_info(module, i, &symbol, &address, &section,
							   NULL, &bias);

		if (name && section != SHN_UNDEF && strncmp(name, wanted, length) == 0 &&
		    (!name[length] || name[length] == '@'))
			return address - bias;
	}
	return 0;
}

static struct debug_info *info_of(struct debug_search *search, struct image *image)
{
	if (image->debug)
		return image->debug;

	struct debug_info *info = image->debug = NEW(struct debug_info);

	info->files = debug_files_find(search, image);
	if (image->kind == STORE_IMAGE_KERNEL)
		info->kernel_start =
			find_symbol(open_module(info, info->files.symbols, image), "_stext");
	return info;
}

static bool address_in_file(const struct image *image, uint64_t address, uint64_t *in_file)
{
	const struct debug_info *info = image->debug;

	if (image->kind == STORE_IMAGE_UNREAD)
		return elf_segments_address(info->files.segments, info->files.segment_count,
					    address, in_file);
	*in_file = info->kernel_start + address;
	return image->kind != STORE_IMAGE_KERNEL || info->kernel_start;
}

static void read_symbols(struct debug_info *info, const struct image *image)
{
	struct elf_file file, program;

	info->symbols_read = true;
	if (!info->files.symbols || !debug_file_open(&file, info->files.symbols, image))
		return;
	progress_show("Reading symbols:", info->files.symbols);

	bool has_program = info->files.code && debug_file_open(&program, info->files.code, image);

	elf_file_functions_with(&file, has_program ? &program : NULL, &info->symbols);
	if (has_program)
		elf_file_close(&program);
	elf_file_close(&file);
}

bool debug_info_find_alias(struct debug_search *search, struct image *image, const char *name,
			   uint64_t *address)
{
	struct debug_info *info = info_of(search, image);
	const char *path = info->files.symbols ? info->files.symbols : info->files.code;
	uint64_t in_file = find_symbol(open_module(info, path, image), name);

	*address = in_file - info->kernel_start;
	return in_file && image->kind != STORE_IMAGE_UNREAD;
}

struct code_file debug_info_code(struct debug_search *search, struct image *image, uint64_t address)
{
	struct debug_info *info = info_of(search, image);
	struct code_file code = { info->files.code, info->files.machine, 0 };

	return address_in_file(image, address, &code.address) ? code : (struct code_file){ 0 };
}

/*
 * dwz moves what several files share into one more. libdw would open that by name and not check
 * it, so it is found here as any debug file is. False if it is needed and missing.
 */
static bool attach_shared_part(struct debug_search *search, struct debug_info *info, Dwarf *dwarf)
{
	char build_id[BUILD_ID_TEXT_SIZE];
	const char *path;
	const void *bytes;
	ssize_t size = dwelf_dwarf_gnu_debugaltlink(dwarf, &path, &bytes);

	if (size <= 0)
		return size == 0;
	build_id_format(build_id, bytes, (size_t)size);
	if (path[0] != '/') {
		char *real = realpath(info->files.dwarf, NULL);

		if (!real)
			return false;
		*strrchr(real, '/') = '\0';
		path = pool_format("%s/%s", real, path);
		free(real);
	}

	struct image part = {
		.path = path, .name = path_name(path), .build_id = build_id, .file = ""
	};
	const char *found = debug_files_find(search, &part).dwarf;
	Dwarf *shared = found ? dwarf_begin(open_regular_file(found), DWARF_C_READ) : NULL;

	if (!shared)
		return false;
	dwarf_setalt(dwarf, shared);
	*VECTOR_ADD(&pool, info->sessions) = shared;
	return true;
}

static void read_lines(struct debug_search *search, struct debug_info *info,
		       const struct image *image)
{
	Dwarf_Addr bias;
	Dwarf *dwarf = dwfl_module_getdwarf(open_module(info, info->files.dwarf, image), &bias);
	GElf_Shdr code;

	info->lines_read = true;
	if (!dwarf || !attach_shared_part(search, info, dwarf))
		return;
	if (image->kind == STORE_IMAGE_MODULE &&
	    debug_file_section(dwarf_getelf(dwarf), ".text", &code))
		info->module_start = code.sh_addr;
	info->lines = source_lines_new(dwarf);
}

struct source_frame *debug_info_source(struct debug_search *search, struct image *image,
				       uint64_t address)
{
	struct debug_info *info = info_of(search, image);
	uint64_t in_file;

	if (!address_in_file(image, address, &in_file))
		return NULL;
	if (!info->lines_read)
		read_lines(search, info, image);
	return info->lines ? source_lines_find(info->lines, info->module_start + in_file) : NULL;
}

bool debug_info_symbol(struct debug_search *search, struct image *image, uint64_t address,
		       struct store_symbol *symbol)
{
	struct debug_info *info = info_of(search, image);
	struct store_symbol found = { 0 };
	uint64_t in_file;

	if (!address_in_file(image, address, &in_file))
		return false;
	if (!info->symbols_read)
		read_symbols(info, image);

	const struct symbol *listed = symbol_table_find(&info->symbols, in_file);

	/* On POWER's ELFv1, a debug file's symbols say nothing without the program. */
	bool needs_dwarf = !listed && !info->files.code && image->kind != STORE_IMAGE_MODULE;

	if (listed)
		found = (struct store_symbol){ listed->start, listed->size,
					       symbol_name(&info->symbols, listed) };
	if (needs_dwarf && !info->lines_read)
		read_lines(search, info, image);
	if (needs_dwarf && info->lines)
		source_lines_function(info->lines, in_file, &found);
	if (found.name)
		*symbol = (struct store_symbol){ address - (in_file - found.start), found.size,
						 found.name };
	return found.name;
}

void debug_info_own_symbol(struct debug_search *search, struct image *image, uint64_t address,
			   struct store_symbol *symbol)
{
	struct debug_info *info = info_of(search, image);
	unsigned sources_read = 0;
	struct elf_file file;
	uint64_t in_file;

	if (!info->files.code ||
	    (image->kind != STORE_IMAGE_ELF && image->kind != STORE_IMAGE_UNREAD) ||
	    !address_in_file(image, address, &in_file))
		return;
	if (!info->own_read && debug_file_open(&file, info->files.code, image)) {
		elf_file_functions(&file, &info->own_symbols);
		elf_gaps_fill(&file, &info->own_symbols, &sources_read, UINT64_MAX);
		elf_file_close(&file);
	}
	info->own_read = true;

	const struct symbol *found = symbol_table_find(&info->own_symbols, in_file);

	if (found)
		*symbol = (struct store_symbol){ address - (in_file - found->start), found->size,
						 symbol_name(&info->own_symbols, found) };
}

const char *debug_info_dwarf(struct debug_search *search, struct image *image)
{
	return info_of(search, image)->files.dwarf;
}

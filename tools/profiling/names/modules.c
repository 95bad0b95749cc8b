#include "modules.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "heap.h"
#include "kallsyms.h"

/* Open and free @path. */
static FILE *open_path(char *path)
{
	FILE *file = fopen(path, "re");

	free(path);
	return file;
}

static int compare_bases(const void *left, const void *right)
{
	const struct module *a = left;
	const struct module *b = right;

	return COMPARE(a->base, b->base);
}

/* A line is "NAME SIZE USERS DEPENDENTS STATE 0xBASE", then any taints. */
static bool parse_module(const char *line, struct module *module)
{
	size_t length = strcspn(line, " ");
	const char *base = strstr(line, " 0x");

	if (!base || length >= sizeof(module->name))
		return false;
	*module = (struct module){ .base = strtoull(base, NULL, 16),
				   .size = strtoull(line + length, NULL, 10) };
	memcpy(module->name, line, length);
	return module->base;
}

static struct modules list_modules(const char *root)
{
	FILE *file = open_path(heap_format("%s/proc/modules", root));
	struct modules modules = { 0 };
	struct module module;
	size_t line_size = 0;
	char *line = NULL;

	if (!file)
		return modules;
	while (getline(&line, &line_size, file) > 0)
		if (parse_module(line, &module))
			*VECTOR_ADD(HEAP, modules) = module;
	free(line);
	fclose(file);
	VECTOR_SORT(modules, compare_bases);
	return modules;
}

/* A module's size includes its data, which may lie elsewhere; so the nearest base wins. */
struct module *modules_find(const struct modules *modules, uint64_t address)
{
	size_t low = 0;

	for (size_t span = modules->count; span > 1; span -= span / 2)
		if (modules->items[low + span / 2].base <= address)
			low += span / 2;
	if (!modules->count || address - modules->items[low].base >= modules->items[low].size)
		return NULL;
	return &modules->items[low];
}

/* The file gives no sizes: a function runs to the next one. */
static void settle_sizes(struct module *module)
{
	struct symbol_table *table = &module->symbols;

	symbol_table_sort(table);
	for (size_t i = 0; i < table->count; i++) {
		uint64_t end = i + 1 < table->count ? table->items[i + 1].start : module->size;

		table->items[i].size = (uint32_t)(end - table->items[i].start);
	}
}

static void read_symbols(struct modules *modules, const char *root)
{
	FILE *file = open_path(heap_format("%s/proc/kallsyms", root));
	char text[2 * KALLSYMS_NAME_SIZE];
	struct kallsyms_line line;

	if (!file)
		return;
	while (fgets_unlocked(text, sizeof(text), file)) {
		if (!kallsyms_parse(text, &line) || !line.module || !line.code)
			continue;

		struct module *module = modules_find(modules, line.address);

		if (module && strcmp(module->name, line.module) == 0)
			symbol_table_add(&module->symbols, line.address - module->base, 1,
					 line.name, line.length);
	}
	fclose(file);
	VECTOR_EACH(module, *modules)
		settle_sizes(module);
}

bool modules_refresh(struct modules *modules, const char *root)
{
	struct modules now = list_modules(root);
	bool same = now.count == modules->count;

	for (size_t i = 0; same && i < now.count; i++)
		same = now.items[i].base == modules->items[i].base &&
		       now.items[i].size == modules->items[i].size &&
		       strcmp(now.items[i].name, modules->items[i].name) == 0;
	if (same) {
		modules_free(&now);
		return false;
	}
	modules_free(modules);
	*modules = now;
	read_symbols(modules, root);
	return true;
}

void modules_free(struct modules *modules)
{
	VECTOR_EACH(module, *modules) {
		symbol_table_free(&module->symbols);
		free(module->image.path);
	}
	free(modules->items);
	*modules = (struct modules){ 0 };
}

static size_t padded(size_t size)
{
	return (size + 3) & ~(size_t)3;
}

/* The files hold bare ELF notes, in the machine's byte order. */
void kernel_build_id(const char *root, const char *name, char text[BUILD_ID_TEXT_SIZE])
{
	FILE *file = open_path(
		name ? heap_format("%s/sys/module/%s/notes/.note.gnu.build-id", root, name)
		     : heap_format("%s/sys/kernel/notes", root));
	char body[4096];
	Elf32_Nhdr note;

	*text = '\0';
	if (!file)
		return;
	while (fread(&note, sizeof(note), 1, file) == 1 && note.n_namesz <= sizeof(body) / 2 &&
	       note.n_descsz <= sizeof(body) / 2) {
		size_t size = padded(note.n_namesz) + padded(note.n_descsz);

		if (fread(body, 1, size, file) != size)
			break;
		if (note_is_build_id(note.n_type, body, note.n_namesz))
			build_id_format(text, body + padded(note.n_namesz), note.n_descsz);
	}
	fclose(file);
}

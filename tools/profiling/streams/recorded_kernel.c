#include "heap.h"
#include "recorded_machine.h"

#define PERF_KERNEL_NAME "[kernel.kallsyms]"

enum { MOST_PARTS = 1 << 14, MOST_FUNCTIONS = 1 << 20, LONGEST_MODULE = 63 };

/*
 * Names may come one at a time between samples. So that no table is sorted again for each, a
 * function gets an image of its own when it is sampled, and the store joins the equal ones.
 */
struct streamed_function {
	struct address_range range;
	struct kernel_part *sampled;
	char name[];
};

static void clear_part(struct kernel_part *part)
{
	symbol_table_free(&part->symbols);
	free(part->image.path);
}

static void free_part(void *part)
{
	if (part)
		clear_part(part);
	free(part);
}

static void free_function(void *function)
{
	free_part(((struct streamed_function *)function)->sampled);
	free(function);
}

void recorded_kernel_init(struct recorded_kernel *kernel)
{
	*kernel = (struct recorded_kernel){ .parts = { .free_item = free_part },
					    .functions = { .free_item = free_function } };
	code_image_init(&kernel->other, STORE_IMAGE_ANONYMOUS, "[kernel]");
}

static struct address_range range_of(uint64_t start, uint64_t size)
{
	return (struct address_range){ start,
				       start + size > start ? start + size - 1 : UINT64_MAX };
}

static void init_part(struct kernel_part *part, struct address_range range,
		      enum store_image_kind kind, const char *path, const char *build_id)
{
	part->range = range;
	code_image_init(&part->image, kind, path);
	snprintf(part->image.build_id, sizeof(part->image.build_id), "%.*s",
		 (int)strspn(build_id, "0123456789abcdef"), build_id);
}

void recorded_kernel_add_part(struct recorded_kernel *kernel, uint64_t start, uint64_t size,
			      const char *module, const char *build_id)
{
	if (!size || kernel->parts.count == MOST_PARTS)
		return;

	struct kernel_part *part = heap_zeroed(1, sizeof(*part));
	char *path = heap_format("[%.*s]", LONGEST_MODULE, *module ? module : "kernel");

	init_part(part, range_of(start, size), *module ? STORE_IMAGE_MODULE : STORE_IMAGE_KERNEL,
		  path, build_id);
	range_tree_remove(&kernel->functions, part->range);
	range_tree_add(&kernel->parts, &part->range);
	free(path);
}

void recorded_kernel_set_function(struct recorded_kernel *kernel, uint64_t start, uint32_t size,
				  const char *name)
{
	if (!size || start + size < start)
		return;
	range_tree_remove(&kernel->functions, range_of(start, size));
	if (!name || kernel->functions.count == MOST_FUNCTIONS)
		return;

	const size_t length = strnlen(name, KALLSYMS_NAME_SIZE);
	struct streamed_function *function = heap_zeroed(1, sizeof(*function) + length + 1);

	function->range = range_of(start, size);
	memcpy(function->name, name, length);
	range_tree_add(&kernel->functions, &function->range);
}

/* perf gives a module as "[name]", or as the path of its file. */
static void map_module(struct recorded_kernel *kernel, const struct record_mapping *mapping,
		       const char *build_id)
{
	const char *slash = strrchr(mapping->path, '/');
	const char *start = slash ? slash + 1 : mapping->path + (*mapping->path == '[');
	char *name = heap_format("%.*s", (int)strcspn(start, ".]"), start);

	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	if (*name && (slash || *mapping->path == '['))
		recorded_kernel_add_part(kernel, mapping->start, mapping->size, name, build_id);
	free(name);
}

void recorded_kernel_map(struct recorded_machine *recorded, const struct record_mapping *mapping,
			 const char *build_id)
{
	struct recorded_kernel *kernel = &recorded->kernel;
	const struct stream_build_id *id =
		header_build_id(&recorded->stream->header, PERF_KERNEL_NAME);
	char listed[BUILD_ID_TEXT_SIZE] = "";

	if (strncmp(mapping->path, PERF_KERNEL_NAME, strlen(PERF_KERNEL_NAME)) != 0) {
		map_module(kernel, mapping, build_id);
		return;
	}
	if (kernel->landmark || !mapping->offset)
		return;
	if (id)
		build_id_format(listed, id->bytes, id->size);
	kernel->landmark =
		arena_format(&recorded->arena, "%s", mapping->path + strlen(PERF_KERNEL_NAME));
	kernel->landmark_address = mapping->offset;
	init_part(&kernel->core,
		  range_of(mapping->offset, mapping->start + mapping->size - mapping->offset),
		  STORE_IMAGE_KERNEL, "[kernel]", *build_id ? build_id : listed);
}

static struct code_place place_in(struct kernel_part *part, uint64_t address)
{
	return (struct code_place){ &part->image, address - part->range.start };
}

static bool copy_holds(const struct recorded_kernel *kernel, uint64_t address)
{
	return kernel->copy.text && address >= kernel->core.range.start &&
	       address <= kernel->core.range.last;
}

/* NULL if the copy is out of order there. */
static struct streamed_function *take_from_copy(struct recorded_kernel *kernel, uint64_t address)
{
	const uint64_t shift = kernel->core.range.start - kernel->copy.start;
	struct listed_function listed;

	kallsyms_copy_find(&kernel->copy, address - shift, &listed);
	if (listed.start >= kernel->copy.start && listed.start < listed.end)
		recorded_kernel_set_function(kernel, listed.start + shift,
					     (uint32_t)(listed.end - listed.start), listed.name);
	return range_tree_find(&kernel->functions, address);
}

static struct code_place place_in_function(struct recorded_kernel *kernel,
					   struct streamed_function *function, uint64_t address)
{
	if (!function->sampled) {
		const struct address_range range = function->range;
		const struct kernel_part *part =
			copy_holds(kernel, range.start)
				? &kernel->core
				: range_tree_find(&kernel->parts, range.start);
		const struct code_image *like = part ? &part->image : &kernel->other;
		struct kernel_part *own = function->sampled = heap_zeroed(1, sizeof(*own));

		init_part(own, part ? part->range : (struct address_range){ 0 }, like->kind,
			  like->path, like->build_id);
		symbol_table_add(&own->symbols, range.start - own->range.start,
				 range.last - range.start + 1, function->name,
				 strlen(function->name));
		own->image.symbols = &own->symbols;
	}
	return place_in(function->sampled, address);
}

/* A module of the running kernel has our names if it is still the same one, in the same place. */
static void borrow_module_names(struct recorded_kernel *kernel, struct kernel_part *part)
{
	char build_id[BUILD_ID_TEXT_SIZE];

	if (!kernel->modules_read)
		modules_refresh(&kernel->modules, "");
	kernel->modules_read = true;
	part->image.symbols = &part->symbols;

	const struct module *ours = modules_find(&kernel->modules, part->range.start);

	if (!ours || strlen(ours->name) + 2 != strlen(part->image.path) ||
	    strncmp(ours->name, part->image.path + 1, strlen(ours->name)) != 0 ||
	    ours->base != part->range.start)
		return;
	kernel_build_id("", ours->name, build_id);
	if (!*part->image.build_id || build_ids_match(part->image.build_id, build_id))
		part->image.symbols = &ours->symbols;
}

static bool core_holds(struct recorded_kernel *kernel, uint64_t address)
{
	const struct kernel_part *core = &kernel->core;

	/* Without names, only _stext itself shows what the image's addresses count from. */
	if (!kernel->landmark || address < core->range.start)
		return false;
	if (core->image.kallsyms)
		return kallsyms_covers(&kernel->kallsyms,
				       kernel->kallsyms.base + (address - core->range.start));
	return address <= core->range.last &&
	       (kernel->is_named || strcmp(kernel->landmark, "_stext") == 0);
}

struct code_place recorded_kernel_place(void *owner, uint64_t address)
{
	struct recorded_machine *recorded = owner;
	struct recorded_kernel *kernel = &recorded->kernel;
	struct streamed_function *function = range_tree_find(&kernel->functions, address);

	if (!function)
		recorded_kernel_seek_names(recorded);
	if (!function && copy_holds(kernel, address))
		function = take_from_copy(kernel, address);
	if (function)
		return place_in_function(kernel, function, address);

	struct kernel_part *part = range_tree_find(&kernel->parts, address);

	if (part && kernel->is_running && !part->image.symbols)
		borrow_module_names(kernel, part);
	if (part)
		return place_in(part, address);
	if (core_holds(kernel, address))
		return place_in(&kernel->core, address);
	return (struct code_place){ &kernel->other, address };
}

void recorded_kernel_free(struct recorded_kernel *kernel)
{
	range_tree_free(&kernel->parts);
	range_tree_free(&kernel->functions);
	clear_part(&kernel->core);
	kallsyms_close(&kernel->kallsyms);
	kallsyms_copy_close(&kernel->copy);
	modules_free(&kernel->modules);
	free(kernel->other.path);
}

#include "call_tree.h"

#include <inttypes.h>

void call_tree_begin_window(struct call_tree *tree)
{
	store_begin_window(tree->writer);
	tree->window++;
	key_table_clear(&tree->frames);
	key_table_clear(&tree->symbols);
	tree->symbol_ids.count = 0;
}

uint32_t call_tree_image(struct call_tree *tree, struct code_image *image)
{
	if (image->window != tree->window) {
		char fingerprint[17] = "";

		if (image->fingerprint)
			snprintf(fingerprint, sizeof(fingerprint), "%" PRIx64, image->fingerprint);
		image->id = store_add_image(tree->writer,
					    &(struct store_image){ .kind = image->kind,
								   .path = image->path,
								   .file = image->file,
								   .build_id = image->build_id,
								   .fingerprint = fingerprint });
		image->window = tree->window;
	}
	return image->id;
}

static uint32_t *stored_symbol(struct call_tree *tree, const struct code_image *image,
			       uint64_t start, uint64_t size)
{
	const uint32_t number =
		key_table_add(&tree->symbols, key_of(start, (uint32_t)size, image->serial));

	if (number > tree->symbol_ids.count)
		*VECTOR_ADD(HEAP, tree->symbol_ids) = 0;
	return &tree->symbol_ids.items[number - 1];
}

static uint32_t kernel_symbol_id(struct call_tree *tree, const struct code_image *image,
				 uint64_t offset)
{
	struct kernel_function function;
	char name[KALLSYMS_NAME_SIZE];

	kallsyms_find(image->kallsyms, offset, &function);

	uint32_t *id = stored_symbol(tree, image, function.start, function.size);

	if (!*id) {
		kallsyms_name(image->kallsyms, &function, name);
		*id = store_add_symbol(tree->writer, image->id, function.start, function.size,
				       name);
	}
	return *id;
}

static uint32_t symbol_id(struct call_tree *tree, const struct code_image *image, uint64_t address)
{
	if (image->kallsyms)
		return kernel_symbol_id(tree, image, address);

	const struct symbol *symbol = code_image_find(image, address);

	if (!symbol)
		return 0;

	uint32_t *id = stored_symbol(tree, image, symbol->start, symbol->size);

	if (!*id)
		*id = store_add_symbol(tree->writer, image->id, symbol->start, symbol->size,
				       symbol_name(image->symbols, symbol));
	return *id;
}

struct stack_frame call_tree_descend(const struct call_tree *tree, const struct stack_frame *caller,
				     struct code_place place)
{
	struct key path = key_of(place.address, 0, place.image ? place.image->serial : 0);

	if (caller) {
		path = key_join(caller->path, path);
		key_table_prefetch(&tree->frames, path);
	}
	return (struct stack_frame){ .place = place, .path = path, .outermost = !caller };
}

/* The store numbers frames in the order of adding, as the table does. */
static void store_frame(struct call_tree *tree, struct stack_frame *frame)
{
	const struct code_place place = frame->place;
	struct store_frame row = { .address = place.address,
				   .caller = frame->outermost ? 0 : frame[-1].number };

	if (place.image) {
		row.image = call_tree_image(tree, place.image);
		row.symbol = symbol_id(tree, place.image, place.address);
	}
	key_table_add(&tree->frames, frame->path);
	frame->number = store_add_frame(tree->writer, &row);
}

uint32_t call_tree_add(struct call_tree *tree, struct stack_frame *frame)
{
	struct stack_frame *at = frame;

	for (;; at--) {
		if (!at->number)
			at->number = key_table_find(&tree->frames, at->path);
		if (at->number || at->outermost)
			break;
	}
	for (at += at->number != 0; at <= frame; at++)
		store_frame(tree, at);
	return frame->number;
}

void call_tree_free(struct call_tree *tree)
{
	key_table_free(&tree->frames);
	key_table_free(&tree->symbols);
	free(tree->symbol_ids.items);
}

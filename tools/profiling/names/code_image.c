#include "code_image.h"

#include <string.h>

#include "heap.h"

void code_image_init(struct code_image *image, enum store_image_kind kind, const char *path)
{
	*image = (struct code_image){ .kind = kind, .path = heap_copy(path) };
	code_image_renew(image);
}

const struct symbol *code_image_find(const struct code_image *image, uint64_t address)
{
	const struct symbol *symbol = NULL;

	/* A JIT compiler reuses memory, and lists the new code after the old. */
	if (image->symbols)
		symbol = image->kind == STORE_IMAGE_ANONYMOUS
				 ? symbol_table_find_newest(image->symbols, address)
				 : symbol_table_find(image->symbols, address);
	return symbol || !image->find_missing ? symbol : image->find_missing(image->owner, address);
}

static uint64_t function_start(struct code_place place)
{
	const struct symbol *symbol = code_image_find(place.image, place.address);

	return symbol ? symbol->start : UINT64_MAX;
}

bool code_places_share_a_function(struct code_place a, struct code_place b)
{
	struct kernel_function function;

	if (!a.image || a.image != b.image)
		return false;
	if (!a.image->kallsyms)
		return function_start(a) == function_start(b);
	kallsyms_find(a.image->kallsyms, a.address, &function);
	return b.address - function.start < function.size;
}

void code_image_renew(struct code_image *image)
{
	static uint32_t last_serial;

	/* Serial 0 stands for no image. */
	if (!++last_serial)
		last_serial++;
	image->serial = last_serial;
}

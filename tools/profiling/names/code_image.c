#include "code_image.h"

#include <string.h>

#include "heap.h"

void code_image_init(struct code_image *image, enum store_image_kind kind, const char *path)
{
	*image = (struct code_image){ .kind = kind, .path = heap_copy(path) };
	code_image_renew(image);
}

bool code_places_share_a_function(struct code_place a, struct code_place b)
{
	struct kernel_function function;

	if (!a.image || a.image != b.image)
		return false;
	if (!a.image->kallsyms)
		return !a.image->symbols || symbol_table_find(a.image->symbols, a.address) ==
						    symbol_table_find(a.image->symbols, b.address);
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

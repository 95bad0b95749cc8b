#include "code_image.h"

#include <string.h>

#include "heap.h"

void code_image_init(struct code_image *image, enum store_image_kind kind, const char *path)
{
	*image = (struct code_image){ .kind = kind, .path = heap_copy(path) };
	code_image_renew(image);
}

void code_image_renew(struct code_image *image)
{
	static uint32_t last_serial;

	/* Serial 0 stands for no image. */
	if (!++last_serial)
		last_serial++;
	image->serial = last_serial;
}

#include "image.h"

#include <string.h>

#include "heap.h"

void image_init(struct image *image, enum store_image_kind kind, const char *path)
{
	*image = (struct image){ .kind = kind, .path = heap_copy(path) };
	image_renew(image);
}

void image_renew(struct image *image)
{
	static uint32_t last_serial;

	/* Serial 0 stands for no image. */
	if (!++last_serial)
		last_serial++;
	image->serial = last_serial;
}

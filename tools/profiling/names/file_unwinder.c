#include "file_unwinder.h"

#include <string.h>

#include "debug_places.h"
#include "files.h"
#include "sysroot.h"

/* Only a build id shows that a debug file belongs to the program. */
static int open_debug_file(void *owner)
{
	const struct mapped_file *file = owner;
	const struct code_image *image = &file->image;
	int fd = -1;

	for (int i = 0; fd < 0 && *image->build_id && i < DEBUG_PLACE_COUNT; i++) {
		char *place = debug_place(i, image->path, image->build_id,
					  file->debug_link ? file->debug_link : "");
		char *path = place ? sysroot_resolve(file->machine->sysroot, place) : NULL;
		struct elf_file debug;

		if (path && elf_file_open(&debug, open_regular_file(path))) {
			if (strcmp(debug.build_id, image->build_id) == 0) {
				fd = debug.fd;
				debug.fd = -1;
			}
			elf_file_close(&debug);
		}
		free(path);
		free(place);
	}
	return fd;
}

static bool find_function(void *owner, uint64_t address, uint64_t *start)
{
	const struct mapped_file *file = owner;
	const struct symbol *symbol = code_image_find(&file->image, address);

	if (symbol)
		*start = symbol->start;
	return symbol;
}

struct unwind_helpers file_unwinder_helpers(struct mapped_file *file)
{
	return (struct unwind_helpers){ file, open_debug_file, find_function };
}

#include "kernel.h"

#include <stdlib.h>

#include "heap.h"

static void open_kernel(struct kernel *kernel)
{
	char *path = heap_format("%s/proc/kallsyms", kernel->root);

	kallsyms_open(&kernel->kallsyms, path);
	free(path);
	image_init(&kernel->core, STORE_IMAGE_KERNEL, "[kernel]");
	kernel_build_id(kernel->root, NULL, kernel->core.build_id);
	kernel->core.kallsyms = &kernel->kallsyms;
	image_init(&kernel->other, STORE_IMAGE_ANONYMOUS, "[kernel]");
	kernel->opened = true;
}

static void free_module_images(struct kernel *kernel)
{
	for (size_t i = 0; i < kernel->module_image_count; i++)
		free(kernel->module_images[i].path);
	free(kernel->module_images);
}

static struct image *image_of(struct kernel *kernel, const struct module *module)
{
	struct image *image = &kernel->module_images[module - kernel->modules.list];

	if (!image->path) {
		char *path = heap_format("[%s]", module->name);

		image_init(image, STORE_IMAGE_MODULE, path);
		kernel_build_id(kernel->root, module->name, image->build_id);
		image->symbols = &module->symbols;
		free(path);
	}
	return image;
}

struct place kernel_place(struct kernel *kernel, uint64_t address)
{
	if (!kernel->opened)
		open_kernel(kernel);
	if (kallsyms_covers(&kernel->kallsyms, address))
		return (struct place){ &kernel->core, address - kernel->kallsyms.base };

	if (!kernel->modules_checked && modules_refresh(&kernel->modules, kernel->root)) {
		free_module_images(kernel);
		kernel->module_image_count = kernel->modules.count;
		kernel->module_images = heap_zeroed(kernel->modules.count, sizeof(struct image));
	}
	kernel->modules_checked = true;

	const struct module *module = modules_find(&kernel->modules, address);

	if (!module)
		return (struct place){ &kernel->other, address };
	return (struct place){ image_of(kernel, module), address - module->base };
}

void kernel_free(struct kernel *kernel)
{
	free_module_images(kernel);
	modules_free(&kernel->modules);
	kallsyms_close(&kernel->kallsyms);
	free(kernel->core.path);
	free(kernel->other.path);
}

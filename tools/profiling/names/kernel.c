#include "kernel.h"

#include <stdlib.h>

#include "heap.h"

static void open_kernel(struct kernel *kernel)
{
	if (kernel->opened)
		return;

	char *path = heap_format("%s/proc/kallsyms", kernel->root);

	kallsyms_open(&kernel->kallsyms, path);
	free(path);
	code_image_init(&kernel->core, STORE_IMAGE_KERNEL, "[kernel]");
	kernel_build_id(kernel->root, NULL, kernel->core.build_id);
	kernel->core.kallsyms = &kernel->kallsyms;
	code_image_init(&kernel->other, STORE_IMAGE_ANONYMOUS, "[kernel]");
	kernel->opened = true;
}

static struct code_image *image_of(const struct kernel *kernel, struct module *module)
{
	struct code_image *image = &module->image;

	if (!image->path) {
		char *path = heap_format("[%s]", module->name);

		code_image_init(image, STORE_IMAGE_MODULE, path);
		kernel_build_id(kernel->root, module->name, image->build_id);
		image->symbols = &module->symbols;
		free(path);
	}
	return image;
}

void kernel_read_names(struct kernel *kernel)
{
	open_kernel(kernel);
	kallsyms_covers(&kernel->kallsyms, UINT64_MAX);
}

struct code_place kernel_place(void *owner, uint64_t address)
{
	struct kernel *kernel = owner;

	open_kernel(kernel);
	if (kallsyms_covers(&kernel->kallsyms, address))
		return (struct code_place){ &kernel->core, address - kernel->kallsyms.base };

	if (!kernel->modules_checked)
		modules_refresh(&kernel->modules, kernel->root);
	kernel->modules_checked = true;

	struct module *module = modules_find(&kernel->modules, address);

	if (!module)
		return (struct code_place){ &kernel->other, address };
	return (struct code_place){ image_of(kernel, module), address - module->base };
}

void kernel_free(struct kernel *kernel)
{
	modules_free(&kernel->modules);
	kallsyms_close(&kernel->kallsyms);
	free(kernel->core.path);
	free(kernel->other.path);
}

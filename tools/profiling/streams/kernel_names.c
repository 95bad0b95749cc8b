/* Finding names for the kernel that perf recorded. */
#include "heap.h"
#include "length.h"
#include "names/sysroot.h"
#include "recorded_machine.h"

static uint64_t address_in_kallsyms(const char *path, const char *name)
{
	const int fd = path ? open_regular_file(path) : -1;
	FILE *file = fd < 0 ? NULL : heap_check(fdopen(fd, "r"));
	char text[2 * KALLSYMS_NAME_SIZE];
	struct kallsyms_line line;
	uint64_t address = 0;

	if (!file)
		return 0;
	while (fgets_unlocked(text, sizeof(text), file))
		if (kallsyms_parse(text, &line) && strcmp(line.name, name) == 0) {
			address = line.address;
			break;
		}
	fclose(file);
	return address;
}

/* Unless the build id has shown it to be that kernel's, it must at least be at the same address. */
static bool take_kallsyms(struct recorded_kernel *kernel, const char *path, bool same_build)
{
	const uint64_t landmark = address_in_kallsyms(path, kernel->landmark);

	if (!landmark || (!same_build && landmark != kernel->landmark_address))
		return false;
	if (kallsyms_copy_open(&kernel->copy, path)) {
		const uint64_t shift = kernel->landmark_address - landmark;

		kernel->core.range = (struct address_range){ kernel->copy.start + shift,
							     kernel->copy.end + shift - 1 };
		return true;
	}
	kallsyms_open(&kernel->kallsyms, path);
	if (!kernel->kallsyms.base)
		return false;
	kernel->core.range.start = kernel->kallsyms.base - landmark + kernel->landmark_address;
	kernel->core.image.kallsyms = &kernel->kallsyms;
	return true;
}

/* perf's copy is read first, as the kernel is slow to print its own. */
static bool take_ours(struct recorded_machine *recorded)
{
	static const char running[] = "/proc/kallsyms";
	struct recorded_kernel *kernel = &recorded->kernel;
	char *streamed = kernel->core.image.build_id;
	char ours[BUILD_ID_TEXT_SIZE];

	kernel_build_id("", NULL, ours);
	kernel->is_running =
		recorded->place == RECORDED_HERE &&
		(!*streamed || build_ids_match(streamed, ours)) &&
		address_in_kallsyms(running, kernel->landmark) == kernel->landmark_address;
	if (kernel->is_running)
		memcpy(streamed, ours, sizeof(ours));

	char *cached = recorded_cache_path(recorded, streamed, "kallsyms");
	const bool taken = take_kallsyms(kernel, cached, true) ||
			   ((kernel->is_running || build_ids_match(streamed, ours)) &&
			    take_kallsyms(kernel, running, true));

	free(cached);
	return taken;
}

static void read_functions(struct kernel_part *core, const char *path, uint64_t start)
{
	struct elf_file elf;

	if (elf_file_open(&elf, open_regular_file(path))) {
		elf_file_functions(&elf, &core->symbols);
		elf_file_close(&elf);
	}
	VECTOR_EACH(symbol, core->symbols)
		symbol->start -= start;
	symbol_table_sort(&core->symbols);
	core->image.symbols = &core->symbols;
	core->image.file = path;
}

static bool take_vmlinux(struct recorded_machine *recorded, struct candidate *file)
{
	struct recorded_kernel *kernel = &recorded->kernel;
	const struct machine *machine = &recorded->machine;
	const char *streamed = kernel->core.image.build_id;
	const uint64_t start = file ? candidate_symbol(file, "_stext") : 0;
	const uint64_t landmark = start ? candidate_symbol(file, kernel->landmark) : 0;

	if (!landmark)
		return false;

	/* perf ends the kernel at _etext or a later symbol, or on POWER at the top of memory. */
	const uint64_t size = kernel->core.range.last + 1 - kernel->landmark_address;
	const uint64_t code = candidate_symbol(file, "_etext") - landmark;
	const bool fits = size == code || size > UINT32_MAX ||
			  size == candidate_symbol(file, "_edata") - landmark;

	file->used = true;
	if (*streamed && *file->build_id ? !build_ids_match(streamed, file->build_id)
					 : !fits || !candidate_runs_on(file, machine->elf_machine,
								       machine->big_endian)) {
		recorded_note(recorded, "%s is not the kernel that ran, and gives no names",
			      file->location);
		return false;
	}
	kernel->core.range = (struct address_range){ start - landmark + kernel->landmark_address,
						     kernel->landmark_address + code - 1 };
	memcpy(kernel->core.image.build_id, file->build_id, sizeof(file->build_id));
	read_functions(&kernel->core, file->location, start);
	return true;
}

static bool take_from_sysroot(struct recorded_machine *recorded)
{
	static const char *const around[][2] = { { "/usr/lib/debug/boot/vmlinux-", "" },
						 { "/usr/lib/debug/lib/modules/", "/vmlinux" },
						 { "/boot/vmlinux-", "" } };
	const char *release = recorded->stream->header.release;
	char *kallsyms = sysroot_resolve(recorded->machine.sysroot, "/proc/kallsyms");
	bool taken = take_kallsyms(&recorded->kernel, kallsyms, false);

	if (kallsyms && !taken)
		recorded_note(recorded, "%s gives no names: %s", kallsyms,
			      address_in_kallsyms(kallsyms, recorded->kernel.landmark)
				      ? "the kernel ran at another address"
				      : "it lacks the kernel's addresses, which root can read");
	for (size_t i = 0; !taken && release && i < LENGTH(around); i++)
		taken = take_vmlinux(
			recorded, recorded_file_at(recorded, arena_format(&recorded->arena,
									  "%s%s%s", around[i][0],
									  release, around[i][1])));
	free(kallsyms);
	return taken;
}

static bool take_any(struct recorded_machine *recorded)
{
	VECTOR_EACH(file, recorded->given)
		if (take_vmlinux(recorded, *file))
			return true;
	return (recorded->machine.sysroot && take_from_sysroot(recorded)) || take_ours(recorded);
}

void recorded_kernel_seek_names(struct recorded_machine *recorded)
{
	struct recorded_kernel *kernel = &recorded->kernel;
	const bool here = recorded->place == RECORDED_HERE;

	if (!kernel->landmark || kernel->is_named ||
	    (kernel->sought && kernel->sought_here == here))
		return;
	kernel->sought = true;
	kernel->sought_here = here;
	kernel->is_named = take_any(recorded);
	if (kernel->is_named)
		code_image_renew(&kernel->core.image);
}

#include "recorded_machine.h"

#include <stdarg.h>
#include <sys/utsname.h>

#include "heap.h"
#include "length.h"
#include "measure/clock.h"
#include "names/jit.h"
#include "names/sysroot.h"

enum { MOST_NOTES = 32 };

static char *keep_real_path(struct recorded_machine *recorded, const char *path)
{
	char *real = realpath(path, NULL);
	char *kept = real ? arena_format(&recorded->arena, "%s", real) : NULL;

	free(real);
	return kept;
}

/* One of our own maps must at least be from this boot. */
static struct jit *open_jit(void *owner, int pid)
{
	const struct recorded_machine *recorded = owner;
	const char *sysroot = recorded->machine.sysroot;
	char *folder = sysroot || recorded->place == RECORDED_HERE
			       ? sysroot_resolve(sysroot, "/tmp")
			       : NULL;
	char *map = folder ? heap_format("%s/perf-%d.map", folder, pid) : NULL;
	const time_t oldest = sysroot ? 0 : (time_t)(clock_to_wall(CLOCK_BOOTTIME, 0) / SECOND);
	struct stat status;
	struct jit *jit = map && !lstat(map, &status) && S_ISREG(status.st_mode)
				  ? jit_open_recorded(folder, pid, oldest)
				  : NULL;

	free(map);
	free(folder);
	return jit;
}

char *recorded_machine_open(struct recorded_machine *recorded, const struct stream *stream,
			    const char *sysroot, const struct strings *elves)
{
	struct stat status;

	*recorded =
		(struct recorded_machine){ .machine = { .find_file = recorded_find_file,
							.place_in_kernel = recorded_kernel_place,
							.open_jit = open_jit,
							.owner = recorded,
							.idle_name = "idle" },
					   .stream = stream };
	recorded_kernel_init(&recorded->kernel);
	if (sysroot && !(recorded->machine.sysroot = keep_real_path(recorded, sysroot)))
		return heap_format("cannot use the sysroot %s: %m", sysroot);
	if (sysroot && (stat(sysroot, &status) || !S_ISDIR(status.st_mode)))
		return heap_format("the sysroot %s is not a folder", sysroot);
	VECTOR_EACH(path, elves->list) {
		const char *real = keep_real_path(recorded, *path);

		if (!real)
			return heap_format("cannot open %s: %m", *path);

		struct candidate *file =
			candidate_at(&recorded->arena, &recorded->candidates, real);

		if (!file || !file->loads.count)
			return heap_format("%s is no readable ELF program or library", *path);
		*VECTOR_ADD(&recorded->arena, recorded->given) = file;
	}
	return NULL;
}

static uint16_t elf_machine_of(const char *arch)
{
	static const struct {
		const char *prefix;
		uint16_t machine;
	} known[] = { { "x86_64", EM_X86_64 }, { "i386", EM_386 },     { "i486", EM_386 },
		      { "i586", EM_386 },      { "i686", EM_386 },     { "aarch64", EM_AARCH64 },
		      { "arm64", EM_AARCH64 }, { "arm", EM_ARM },      { "mips", EM_MIPS },
		      { "ppc64", EM_PPC64 },   { "ppc", EM_PPC },      { "riscv", EM_RISCV },
		      { "s390", EM_S390 },     { "hexagon", EM_QDSP6 } };

	for (size_t i = 0; arch && i < LENGTH(known); i++)
		if (strncmp(arch, known[i].prefix, strlen(known[i].prefix)) == 0)
			return known[i].machine;
	return EM_NONE;
}

static bool differs(const char *streamed, const char *ours)
{
	return streamed && strcmp(streamed, ours) != 0;
}

void recorded_machine_identify(struct recorded_machine *recorded)
{
	const struct stream_header *header = &recorded->stream->header;
	struct utsname ours;

	uname(&ours);
	recorded->machine.elf_machine = elf_machine_of(header->arch);
	recorded->machine.big_endian = header_is_big_endian(header);
	if (header->decoder.swapped || differs(header->host, ours.nodename) ||
	    differs(header->release, ours.release) || differs(header->arch, ours.machine))
		recorded->place = RECORDED_ELSEWHERE;
	else if (header->host && header->release)
		recorded->place = RECORDED_HERE;
}

void recorded_note(struct recorded_machine *recorded, const char *format, ...)
{
	va_list arguments;
	char line[1024];

	va_start(arguments, format);
	vsnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);
	if (recorded->notes.values.count >= MOST_NOTES)
		snprintf(line, sizeof(line), "further notes are left out");
	map_obtain(&recorded->arena, &recorded->notes, line, strlen(line), 0, NULL);
}

void recorded_machine_sum_up(struct recorded_machine *recorded)
{
	const size_t missing = recorded->missing.values.count;

	if (missing)
		recorded_note(recorded, "no names for %s%s: %s",
			      (const char *)map_key(recorded->missing.values.items[0]),
			      missing > 1
				      ? arena_format(&recorded->arena, " and %zu more", missing - 1)
				      : "",
			      recorded->machine.sysroot
				      ? "not in the sysroot"
				      : "give the files that ran with --sysroot or --elf");
	if (recorded->kernel.sought && !recorded->kernel.is_named)
		recorded_note(recorded, "no names for the kernel: give its vmlinux with --elf, or "
					"a copy of its /proc/kallsyms in the sysroot");
	VECTOR_EACH(file, recorded->given)
		if (!(*file)->used)
			recorded_note(
				recorded,
				"%s was not used: no sampled file has its build id or its name",
				(*file)->location);
}

struct candidate *recorded_file_at(struct recorded_machine *recorded, const char *path)
{
	char *location = *path == '/' ? sysroot_resolve(recorded->machine.sysroot, path) : NULL;
	struct candidate *file =
		location ? candidate_at(&recorded->arena, &recorded->candidates, location) : NULL;

	free(location);
	return file;
}

char *recorded_cache_path(const struct recorded_machine *recorded, const char *build_id,
			  const char *name)
{
	const char *home = getenv("HOME");

	return home && *build_id && !recorded->machine.sysroot
		       ? heap_format("%s/.debug/.build-id/%.2s/%s/%s", home, build_id, build_id + 2,
				     name)
		       : NULL;
}

void recorded_machine_close(struct recorded_machine *recorded)
{
	recorded_kernel_free(&recorded->kernel);
	arena_clear(&recorded->arena);
}

#include "process.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/sysmacros.h>

#include "measure/clock.h"
#include "measure/system.h"

static bool starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_anonymous(const char *path)
{
	static const char *const prefixes[] = { "//anon", "/dev/zero", "/anon_hugepage", "/SYSV",
						"[anon",  "[heap]",    "[stack" };

	for (size_t i = 0; i < sizeof(prefixes) / sizeof(*prefixes); i++)
		if (starts_with(path, prefixes[i]))
			return true;
	return !*path;
}

/* Some JIT compilers map their code from a memfd, to have it twice with different rights. */
static bool is_generated(const struct mapped_file *file)
{
	return !file ||
	       (file->image.kind == STORE_IMAGE_UNREAD && starts_with(file->image.path, "/memfd:"));
}

static void drop_deleted_mark(char *path)
{
	static const char mark[] = " (deleted)";
	size_t length = strlen(path);

	if (length >= sizeof(mark) && strcmp(path + length - strlen(mark), mark) == 0)
		path[length - strlen(mark)] = '\0';
}

void process_map(struct process *process, struct user_code *code,
		 const struct mapping_report *report, bool pending)
{
	struct mapping mapping = { report->start, report->end, report->offset, NULL, false };
	struct mapping_report plain = *report;
	char path[PATH_MAX];

	if (report->end <= report->start)
		return;
	snprintf(path, sizeof(path), "%s", report->path);
	drop_deleted_mark(path);
	plain.path = path;
	if (!is_anonymous(path)) {
		mapping.pending = pending;
		mapping.file = (pending ? files_unread : files_find)(&code->files, &plain);
	}
	if (!pending && is_generated(mapping.file) && !process->jit)
		process->jit = jit_open(process->pid);
	mappings_add(&process->mappings, &mapping);
}

/* A line is "START-END RIGHTS OFFSET MAJOR:MINOR INODE PATH". False unless it is executable. */
static bool parse_maps_line(char *line, struct mapping_report *report)
{
	static const char rights[] = " rwxp";

	report->start = strtoull(line, &line, 16);
	report->end = strtoull(line + (*line == '-'), &line, 16);
	if (strnlen(line, sizeof(rights)) < sizeof(rights) || line[3] != 'x')
		return false;
	report->offset = strtoull(line + strlen(rights), &line, 16);

	unsigned long major = strtoul(line, &line, 16);
	unsigned long minor = strtoul(line + (*line == ':'), &line, 16);

	report->device = makedev(major, minor);
	report->inode = strtoull(line, &line, 10);
	report->path = line + strspn(line, " ");
	return true;
}

void process_scan(struct process *process, struct user_code *code, int tid)
{
	char *maps = system_read("/proc/%d/task/%d/maps", process->pid, tid);
	struct mapping_report report = { .pid = process->pid, .build_id = "" };

	process->scanned = clock_now(CLOCK_REALTIME);
	for (char *rest = maps, *line; (line = strsep(&rest, "\n"));)
		if (parse_maps_line(line, &report))
			process_map(process, code, &report, true);
	free(maps);
}

static void look_for_file(const struct process *process, struct files *files,
			  struct mapping *mapping)
{
	const struct mapping_report report = {
		.pid = process->pid,
		.start = mapping->start,
		.end = mapping->end,
		.path = mapping->file->image.path,
		.build_id = "",
		.device = mapping->file->device,
		.inode = mapping->file->inode,
		.time = process->scanned,
	};

	mapping_settle(mapping, files_find(files, &report));
}

struct place process_place(struct process *process, struct user_code *code, uint64_t address,
			   uint64_t time)
{
	struct mapping *mapping = mappings_find(&process->mappings, address);

	if (!mapping)
		return (struct place){ 0 };
	if (mapping->pending)
		look_for_file(process, &code->files, mapping);
	if (!is_generated(mapping->file))
		return files_place(&code->files, mapping->file,
				   address - mapping->start + mapping->offset);
	if (!process->jit)
		process->jit = jit_open(process->pid);
	return (struct place){ jit_has_names(process->jit, time) ? &process->jit->image
								 : &code->anonymous,
			       address };
}

void process_free(struct process *process)
{
	mappings_free(&process->mappings);
	jit_close(process->jit);
	free(process);
}

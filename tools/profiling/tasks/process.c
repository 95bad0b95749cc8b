#include "process.h"

#include <limits.h>
#include <string.h>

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

static void open_jit(struct process *process, const struct files *files)
{
	const struct machine *machine = files->machine;

	if (process->sought_jit)
		return;
	process->sought_jit = true;
	if (machine->live)
		process->jit = jit_open(process->pid);
	else if (machine->open_jit)
		process->jit = machine->open_jit(machine->owner, process->pid);
}

void process_map(struct process *process, struct files *files, const struct perf_record *record)
{
	const struct record_mapping *given = &record->mapping;
	const bool pending = record->event == NO_EVENT;
	struct code_mapping mapping = { .start = given->start,
					.end = given->start + given->size,
					.offset = given->offset,
					.time = record->time };
	char build_id[BUILD_ID_TEXT_SIZE];
	char path[PATH_MAX];
	const struct mapping_report report = { process->pid,   mapping.start, mapping.end,
					       mapping.offset, path,	      build_id,
					       given->device,  given->inode,  record->time };

	if (mapping.end <= mapping.start || !given->executable)
		return;
	build_id_format(build_id, given->build_id, given->build_id_size);
	snprintf(path, sizeof(path), "%s", given->path);
	drop_deleted_mark(path);
	if (!is_anonymous(path)) {
		mapping.pending = pending;
		mapping.file = (pending ? files_unread : files_find)(files, &report);
	}
	if (!pending && is_generated(mapping.file))
		open_jit(process, files);

	/* The kernel reports a growing mapping whole, and that replaces nothing. */
	const struct code_mapping *before =
		process->jit ? mappings_find(&process->mappings, mapping.start) : NULL;

	if (before && before->end >= mapping.end)
		code_watch_remap(&process->jit->watch, mapping.start, mapping.end);
	mappings_add(&process->mappings, &mapping);
}

static const struct code_mapping *settled_mapping(const struct process *process,
						  struct files *files, uint64_t address)
{
	struct code_mapping *mapping = mappings_find(&process->mappings, address);

	if (!mapping || !mapping->pending)
		return mapping;

	const struct mapped_file *file = mapping->file;
	const struct mapping_report report = { process->pid,	 mapping->start,
					       mapping->end,	 mapping->offset,
					       file->image.path, file->image.build_id,
					       file->device,	 file->inode,
					       mapping->time };

	mapping_settle(mapping, files_find(files, &report));
	return mapping;
}

bool process_find_code(struct process *process, struct files *files, uint64_t address,
		       struct unwind_mapping *found)
{
	const struct code_mapping *mapping = settled_mapping(process, files, address);

	if (!mapping)
		return false;
	*found = (struct unwind_mapping){ .start = mapping->start,
					  .end = mapping->end,
					  .offset = mapping->offset };
	if (!is_generated(mapping->file)) {
		found->file = files_unwinder(files, mapping->file);
		found->unread = !found->file;
	}
	return true;
}

struct code_place process_place(struct process *process, struct files *files, uint64_t address,
				uint64_t time)
{
	const struct code_mapping *mapping = settled_mapping(process, files, address);

	if (!mapping)
		return (struct code_place){ 0 };
	if (!is_generated(mapping->file))
		return files_place(files, mapping->file,
				   address - mapping->start + mapping->offset);
	open_jit(process, files);
	if (process->jit)
		return (struct code_place){ jit_image(process->jit, address, time), address };
	if (!files->anonymous.path)
		code_image_init(&files->anonymous, STORE_IMAGE_ANONYMOUS, "[anon]");
	return (struct code_place){ &files->anonymous, address };
}

void process_free(struct process *process)
{
	mappings_free(&process->mappings);
	jit_close(process->jit);
	free(process->cgroup);
	free(process);
}

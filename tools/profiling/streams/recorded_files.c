/* Finding the files that a stream's processes mapped. */
#include "measure/clock.h"
#include "measure/process_view.h"
#include "names/live_machine.h"
#include "path.h"
#include "recorded_machine.h"

enum { MOST_MISSING = 10000, CLOCK_DRIFT = 2000 /* One part in so many. */ };

/* Why @file visibly is not the one in @report, or NULL. */
static const char *difference(const struct machine *machine, const struct candidate *file,
			      const struct mapping_report *report)
{
	if (*report->build_id && *file->build_id)
		return build_ids_match(report->build_id, file->build_id) ? NULL
									 : "its build id differs";
	if (!candidate_runs_on(file, machine->elf_machine, machine->big_endian))
		return "it is for another architecture";
	return candidate_fits(file, report) ? NULL : "its size or addresses differ";
}

static bool is_surely(const struct candidate *file, const struct mapping_report *report)
{
	return file && build_ids_match(report->build_id, file->build_id);
}

static void identify(const struct recorded_machine *recorded, struct candidate *file)
{
	const struct perf_event_attr *attr = recorded->stream->header.decoder.events.items;
	struct timespec now;

	if (file->identified)
		return;
	file->identity = kernel_identity_of(file->location);
	file->identified = clock_now(CLOCK_REALTIME);
	if (attr->use_clockid)
		file->identity.time =
			clock_gettime(attr->clockid, &now) ? 0 : (uint64_t)nanoseconds_of(now);
}

/* Whether the date @changed is after the mapping, as far as this boot's clock can show. */
static bool is_after(const struct recorded_machine *recorded, struct candidate *file,
		     const struct mapping_report *report, int64_t changed)
{
	identify(recorded, file);

	const uint64_t age =
		file->identity.time - (report->time ? report->time : recorded->first_time);

	return age < file->identity.time && changed <= file->identified &&
	       (uint64_t)(file->identified - changed) < age - age / CLOCK_DRIFT;
}

/* Without a build id or the user's word, a file of ours must be that very inode, unchanged. */
static bool is_same_inode(struct recorded_machine *recorded, struct candidate *file,
			  const struct mapping_report *report)
{
	/* perf links files into its cache, which counts as a change of the inode. */
	const int64_t changed = nanoseconds_of(file->status.st_nlink > 1 ? file->status.st_mtim
									 : file->status.st_ctim);
	const int64_t written = recorded->stream->written;

	identify(recorded, file);

	const bool same =
		(report->inode == file->status.st_ino && report->device == file->status.st_dev) ||
		(report->inode && report->inode == file->identity.inode &&
		 report->device == file->identity.device);

	return same && (!written || changed <= written) &&
	       !is_after(recorded, file, report, changed);
}

/* perf lists the build ids that files have when it ends, whatever ran under their names. */
static bool was_rebuilt_meanwhile(struct recorded_machine *recorded, struct candidate *file,
				  const struct mapping_report *report)
{
	const struct stream *stream = recorded->stream;
	const int64_t changed = nanoseconds_of(file->status.st_mtim);

	return recorded->place == RECORDED_HERE && report->inode && changed <= stream->written &&
	       (uint64_t)(stream->written - changed) < stream->header.last_time &&
	       is_after(recorded, file, report, changed);
}

static struct candidate *refuse(struct recorded_machine *recorded, const struct candidate *file,
				const struct mapping_report *report, const char *why)
{
	recorded_note(recorded, "%s is not the %s that ran, and gives no names: %s", file->location,
		      path_name(report->path), why);
	return NULL;
}

static struct candidate *miss(struct recorded_machine *recorded, const char *path)
{
	if (*path == '/' && strncmp(path, "/memfd:", strlen("/memfd:")) != 0 &&
	    recorded->missing.values.count < MOST_MISSING)
		map_obtain(&recorded->arena, &recorded->missing, path, strlen(path), 0, NULL);
	return NULL;
}

/* By its build id, or else by its name, which may have an ending such as ".unstripped". */
static struct candidate *find_given(const struct recorded_machine *recorded,
				    const struct mapping_report *report)
{
	const char *name = path_name(report->path);
	const size_t length = strlen(name);
	struct candidate *named = NULL;

	VECTOR_EACH(file, recorded->given) {
		const char *theirs = path_name((*file)->location);

		if (is_surely(*file, report) || strcmp((*file)->location, report->path) == 0)
			return *file;
		if (length && strncmp(theirs, name, length) == 0 &&
		    (!theirs[length] || (theirs[length] == '.' && !named)))
			named = *file;
	}
	return named;
}

static struct candidate *find_cached(struct recorded_machine *recorded,
				     const struct mapping_report *report)
{
	char *path = recorded_cache_path(recorded, report->build_id,
					 *report->path == '[' ? "vdso" : "elf");
	struct candidate *file =
		path ? candidate_at(&recorded->arena, &recorded->candidates, path) : NULL;

	free(path);
	return is_surely(file, report) ? file : NULL;
}

static struct candidate *find_ours(struct recorded_machine *recorded,
				   const struct mapping_report *report)
{
	struct candidate *file = recorded_file_at(recorded, report->path);
	struct candidate *sure = is_surely(file, report) ? file : find_cached(recorded, report);

	if (sure)
		return sure;
	if (file && recorded->place != RECORDED_ELSEWHERE && !*report->build_id &&
	    is_same_inode(recorded, file, report) &&
	    (recorded->place == RECORDED_HERE || !difference(&recorded->machine, file, report))) {
		recorded->place = RECORDED_HERE;
		return file;
	}
	if (file && recorded->place == RECORDED_HERE)
		return refuse(recorded, file, report, "it has changed since");
	return miss(recorded, report->path);
}

static struct candidate *find_candidate(struct recorded_machine *recorded,
					const struct mapping_report *report)
{
	struct candidate *file = find_given(recorded, report);
	const char *why = file ? difference(&recorded->machine, file, report) : NULL;

	if (file) {
		file->used = true;
		if (!why || recorded->stream->header.writer == WRITTEN_BY_FIRMWARE)
			return file;
		refuse(recorded, file, report, why);
	}
	if (!recorded->machine.sysroot)
		return find_ours(recorded, report);
	file = recorded_file_at(recorded, report->path);
	if (!file)
		return miss(recorded, report->path);
	why = difference(&recorded->machine, file, report);
	return why ? refuse(recorded, file, report, why) : file;
}

static struct mapped_file *find_vdso(const struct recorded_machine *recorded, struct files *files,
				     const struct mapping_report *report)
{
	const bool wide = address_is_wide(report->start);

	if (recorded->vdsos[wide].count)
		return files_load_memory(files, recorded->vdsos[wide].items,
					 recorded->vdsos[wide].count, report->path);
	if (wide != (sizeof(void *) == sizeof(uint64_t)))
		return NULL;

	struct mapped_file *ours = live_own_vdso(files);

	return ours && (*report->build_id ? build_ids_match(report->build_id, ours->image.build_id)
					  : recorded->place == RECORDED_HERE)
		       ? ours
		       : NULL;
}

struct mapped_file *recorded_find_file(struct files *files, const struct mapping_report *report)
{
	struct recorded_machine *recorded = files->machine->owner;
	struct mapped_file *file =
		strcmp(report->path, "[vdso]") == 0 ? find_vdso(recorded, files, report) : NULL;
	struct candidate *found = file ? NULL : find_candidate(recorded, report);

	if (!found)
		return file;
	if (strcmp(found->location, report->path) == 0 &&
	    was_rebuilt_meanwhile(recorded, found, report)) {
		struct mapping_report unknown = *report;

		/* By that build id, a report would find the later file. */
		unknown.build_id = "";
		refuse(recorded, found, report, "it changed while perf was recording");
		return files_unread(files, &unknown);
	}
	if (!recorded->stream->header.arch && !recorded->machine.elf_machine &&
	    recorded->stream->header.writer != WRITTEN_BY_FIRMWARE)
		recorded->machine.elf_machine = found->header.e_machine;
	file = files_load(files, found->location, &found->status, report->path);
	if (file && strcmp(found->location, report->path) != 0)
		file->image.file = found->location;
	return file;
}

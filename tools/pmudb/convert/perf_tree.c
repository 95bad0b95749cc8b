#include "perf_tree.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"
#include "cpuid.h"
#include "path.h"
#include "perf.h"

/* As in pmu-events/arch/arm64/VENDOR/MODEL. */
#define MAX_DEPTH	  4
#define ARCH_LEVELS_ABOVE 2

static bool is_directory(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* metricgroups.json, in later versions of Linux, only describes groups of metrics. */
static bool is_event_file(const char *name)
{
	const char *suffix = strrchr(name, '.');

	return suffix && strcasecmp(suffix, ".json") == 0 && strcmp(name, "metricgroups.json") != 0;
}

/* A model's "sys" directory is a part of it. @directories may be NULL. */
static void list(const char *directory, struct strings *files, struct strings *directories)
{
	struct dirent **entries;
	int count = scandir(directory, &entries, NULL, alphasort);

	if (count < 0)
		cli_fail(CLI_TROUBLE, "cannot read %s: %s", directory, strerror(errno));
	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;
		char *path = kept_format("%s/%s", directory, name);

		if (*name != '.' && is_event_file(name)) {
			*VECTOR_ADD(KEPT, files->list) = path;
		} else if (*name != '.' && directories && is_directory(path)) {
			if (strcmp(name, "sys") == 0)
				list(path, files, NULL);
			else
				*VECTOR_ADD(KEPT, directories->list) = path;
		}
		free(entries[i]);
	}
	free(entries);
}

/* The directory @levels above the absolute @path. */
static char *above(const char *path, int levels)
{
	size_t length = strlen(path);

	while (levels && length > 1)
		levels -= path[--length] == '/';
	return kept_text(path, length);
}

static bool has_mapfile(const char *directory)
{
	return access(kept_format("%s/" CPUID_MAPFILE, directory), F_OK) == 0;
}

bool perf_tree_is_architecture(const char *directory)
{
	return has_mapfile(directory) || strcmp(path_name(above(directory, 1)), "arch") == 0;
}

static char *find_arch_directory(const char *model)
{
	for (int levels = 0; levels <= ARCH_LEVELS_ABOVE; levels++) {
		char *directory = above(model, levels);

		if (has_mapfile(directory) || (levels && (perf_tree_is_architecture(directory) ||
							  perf_arch_name(path_name(directory)))))
			return directory;
	}
	return above(model, 1);
}

static char *real_path(const char *path)
{
	char real[PATH_MAX];

	if (!realpath(path, real))
		cli_fail(CLI_TROUBLE, "cannot read %s: %s", path, strerror(errno));
	return kept_copy(real);
}

static struct perf_model *add_model(struct perf_models *models, const char *directory,
				    struct strings files)
{
	struct perf_model *model = VECTOR_ADD(KEPT, models->list);

	*model = (struct perf_model){ .path = directory,
				      .listed_as = path_name(directory),
				      .name = path_name(directory),
				      .arch_directory = find_arch_directory(directory),
				      .files = files };
	return model;
}

/* Vendors' files are objects, where perf's are lists. A pipe cannot be read twice. */
static bool is_vendors(const char *path)
{
	struct stat status;
	FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
	char start[64] = "";

	if (file) {
		start[fread(start, 1, sizeof(start) - 1, file)] = '\0';
		fclose(file);
	}
	return start[strcspn(start, "[{")] == '{';
}

/*
 * Intel's are called MODEL_core.json or MODEL_CORE_core.json. Returns false for one that its
 * mapfile has for no core.
 */
static bool add_file(struct perf_models *models, const char *path)
{
	struct strings file = { 0 };

	*VECTOR_ADD(KEPT, file.list) = path;

	struct perf_model *model = add_model(models, above(real_path(path), 1), file);
	const struct mapfile *mapfile = mapfile_read(model->arch_directory);
	const char *name = path_name(path);
	bool is_listed = !mapfile->rows.count;

	if (!is_vendors(path))
		return true;
	model->path = path;
	model->listed_as = name;
	model->name = kept_text(name, strcspn(name, "."));
	VECTOR_EACH(row, mapfile->rows) {
		if (strcmp(path_name(row->directory), name) == 0) {
			model->name = kept_text(name, strcspn(name, "_."));
			model->role = model->role ? model->role : row->role;
			is_listed = true;
		}
	}
	return is_listed;
}

/* perf's own tests and its events that are no CPU's; Intel's tools, with their test inputs. */
static bool is_spare(const char *directory, const char *name)
{
	if (strcmp(name, "scripts") == 0)
		return has_mapfile(directory);
	return (strcmp(name, "test") == 0 || strcmp(name, "common") == 0) &&
	       strcmp(path_name(real_path(directory)), "arch") == 0;
}

/* As for perf, a model is a directory of JSON files with no model below it. */
static void walk(struct perf_models *models, const char *directory, unsigned depth)
{
	struct strings directories = { 0 };
	struct strings files = { 0 };
	size_t before = models->list.count;
	bool all_vendors = true;

	list(directory, &files, &directories);
	VECTOR_EACH(below, directories.list)
		if (depth < MAX_DEPTH && !is_spare(directory, path_name(*below)))
			walk(models, *below, depth + 1);
	if (models->list.count > before)
		return;
	VECTOR_EACH(file, files.list)
		all_vendors = all_vendors && is_vendors(*file);
	if (!all_vendors)
		add_model(models, real_path(directory), files);
	VECTOR_EACH(file, files.list)
		if (all_vendors && !add_file(models, *file))
			models->list.count--;
}

struct perf_models perf_tree_find(const char *source)
{
	struct perf_models models = { 0 };

	if (is_directory(source))
		walk(&models, source, 0);
	else
		add_file(&models, source);
	if (!models.list.count)
		cli_fail(CLI_NO, "there is no JSON file in %s or below it", source);
	return models;
}

static void add_standard(json_object *entry, struct file_line place, void *standards)
{
	const char *name = json_text(entry, "EventName");

	(void)place;
	if (!name && !(name = json_text(entry, "MetricName")))
		return;

	char *key = kept_lower(name);
	json_object **standard =
		map_obtain(KEPT, standards, key, strlen(key), sizeof(void *), NULL);

	json_object_put(*standard);
	*standard = json_object_get(entry);
}

json_object *perf_tree_standard(struct map *standards, const struct perf_model *model,
				const char *name)
{
	/* Without a mapfile to mark it, the architecture's directory may be above a vendor's. */
	for (int levels = 0; levels < ARCH_LEVELS_ABOVE && !standards->values.count; levels++) {
		struct strings files = { 0 };

		list(above(model->arch_directory, levels), &files, NULL);
		VECTOR_EACH(file, files.list)
			json_object_put(json_entries_read(*file, add_standard, standards));
	}
	/* Even where there are none, look only once. */
	map_obtain(KEPT, standards, "", 0, sizeof(void *), NULL);

	json_object **standard = map_find(standards, kept_lower(name), strlen(name));

	return standard ? *standard : NULL;
}

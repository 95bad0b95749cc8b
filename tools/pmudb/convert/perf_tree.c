#include "perf_tree.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"
#include "cpuid.h"
#include "heap.h"
#include "json_entries.h"

/* As in pmu-events/arch/arm64/VENDOR/MODEL. */
#define MAX_DEPTH	  4
#define ARCH_LEVELS_ABOVE 2

static void add_path(struct paths *paths, char *path)
{
	paths->items = cli_grow(paths->items, &paths->capacity, paths->count, sizeof(char *));
	paths->items[paths->count++] = path;
}

static void free_paths(struct paths *paths)
{
	while (paths->count)
		free(paths->items[--paths->count]);
	free(paths->items);
}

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
static void list(const char *directory, struct paths *files, struct paths *directories)
{
	struct dirent **entries;
	int count = scandir(directory, &entries, NULL, alphasort);

	if (count < 0)
		cli_fail(CLI_TROUBLE, "cannot read %s: %s", directory, strerror(errno));
	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;
		char *path = heap_format("%s/%s", directory, name);

		if (*name != '.' && is_event_file(name)) {
			add_path(files, heap_copy(path));
		} else if (*name != '.' && directories && is_directory(path)) {
			if (strcmp(name, "sys") == 0)
				list(path, files, NULL);
			else
				add_path(directories, heap_copy(path));
		}
		free(path);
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
	return heap_check(strndup(path, length));
}

static char *find_arch_directory(const char *model)
{
	for (int levels = 0; levels <= ARCH_LEVELS_ABOVE; levels++) {
		char *directory = above(model, levels);
		char *mapfile = heap_format("%s/" CPUID_MAPFILE, directory);
		bool found = access(mapfile, F_OK) == 0;

		free(mapfile);
		if (found)
			return directory;
		free(directory);
	}
	return above(model, 1);
}

static void add_model(struct perf_models *models, char *directory, struct paths files)
{
	models->items =
		cli_grow(models->items, &models->capacity, models->count, sizeof(*models->items));
	models->items[models->count++] =
		(struct perf_model){ directory, find_arch_directory(directory), files };
}

/* As for perf, a model is a directory of JSON files with no model below it. */
static void walk(struct perf_models *models, const char *directory, unsigned depth)
{
	struct paths directories = { 0 };
	struct paths files = { 0 };
	size_t before = models->count;

	list(directory, &files, &directories);
	for (size_t i = 0; depth < MAX_DEPTH && i < directories.count; i++)
		walk(models, directories.items[i], depth + 1);
	if (models->count == before && files.count)
		add_model(models, heap_check(realpath(directory, NULL)), files);
	else
		free_paths(&files);
	free_paths(&directories);
}

void perf_tree_find(struct perf_models *models, const char *source)
{
	char *real = realpath(source, NULL);
	struct paths file = { 0 };

	*models = (struct perf_models){ 0 };
	if (!real)
		cli_fail(CLI_TROUBLE, "cannot read %s: %s", source, strerror(errno));
	if (is_directory(real)) {
		walk(models, source, 0);
	} else {
		add_path(&file, heap_copy(source));
		add_model(models, above(real, 1), file);
	}
	free(real);
	if (!models->count)
		cli_fail(CLI_NO, "there is no JSON file in %s or below it", source);
}

void perf_tree_free(struct perf_models *models)
{
	for (size_t i = 0; i < models->count; i++) {
		free(models->items[i].directory);
		free(models->items[i].arch_directory);
		free_paths(&models->items[i].files);
	}
	free(models->items);
}

static char *lower_case(const char *name)
{
	char *copy = heap_copy(name);

	for (char *letter = copy; *letter; letter++)
		*letter = (char)tolower((unsigned char)*letter);
	return copy;
}

static void add_standard(json_object *entry, struct file_line place, void *standards)
{
	json_object *name = json_object_object_get(entry, "EventName");

	(void)place;
	if (!name && !(name = json_object_object_get(entry, "MetricName")))
		return;

	char *key = lower_case(json_object_get_string(name));

	json_object_object_add(standards, key, json_object_get(entry));
	free(key);
}

json_object *perf_tree_standards(const struct perf_model *model)
{
	json_object *standards = heap_check(json_object_new_object());

	/* Without a mapfile to mark it, the architecture's directory may be above a vendor's. */
	for (int levels = 0; levels < ARCH_LEVELS_ABOVE && !json_object_object_length(standards);
	     levels++) {
		char *directory = above(model->arch_directory, levels);
		struct paths files = { 0 };

		list(directory, &files, NULL);
		for (size_t i = 0; i < files.count; i++)
			json_entries_read(files.items[i], add_standard, standards);
		free_paths(&files);
		free(directory);
	}
	return standards;
}

json_object *perf_tree_standard(json_object *standards, const char *name)
{
	char *key = lower_case(name);
	json_object *entry = json_object_object_get(standards, key);

	free(key);
	return entry;
}

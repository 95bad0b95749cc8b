#include "tree.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <sys/stat.h>

#include "path.h"

static bool has_events(struct loader *loader, const char *directory)
{
	struct stat status;

	return stat(arena_format(&loader->lasting, "%s/events", directory), &status) == 0 &&
	       !S_ISDIR(status.st_mode);
}

static void add(struct loader *loader, struct cpu_locations *found, struct cpu_location location)
{
	if (location.directory) {
		location.events_path =
			arena_format(&loader->lasting, "%s/events", location.directory);
		source_watch_directory(loader, location.directory);
	}
	VECTOR_EACH(known, found->list) {
		if (strcmp(known->id, location.id) == 0) {
			*known = location;
			return;
		}
	}
	*VECTOR_ADD(&loader->lasting, found->list) = location;
}

/* Outside a tree, the last two parts of the real path are the id, and the rest is the root. */
static struct cpu_location locate(struct loader *loader, const char *path)
{
	char buffer[PATH_MAX];
	char *real = arena_format(&loader->lasting, "%s", realpath(path, buffer) ? buffer : path);
	char *model = strrchr(real, '/');
	char *arch = model ? memrchr(real, '/', (size_t)(model - real)) : NULL;

	if (!arch)
		return (struct cpu_location){ .id = model ? model + 1 : real, .root = "" };
	*arch = '\0';
	return (struct cpu_location){ .id = arch + 1, .root = real };
}

static void add_directory(struct loader *loader, struct cpu_locations *found, const char *directory,
			  bool is_lone)
{
	struct cpu_location location = locate(loader, directory);

	location.directory = directory;
	location.is_lone = is_lone;
	add(loader, found, location);
}

/* A file called "events" stands for its directory; any other stands alone. */
static void add_file(struct loader *loader, struct cpu_locations *found, const char *path)
{
	size_t lead = (size_t)(path_name(path) - path);

	if (strcmp(path + lead, "events") == 0) {
		add_directory(loader, found,
			      lead ? arena_copy(&loader->lasting, path, lead - 1) : ".", true);
		return;
	}

	struct cpu_location location = locate(loader, path);

	location.events_path = path;
	location.is_lone = true;
	add(loader, found, location);
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The entries of @path in byte order, whatever the locale; none if it is no directory. */
static struct strings list_directory(struct loader *loader, const char *path)
{
	struct strings names = { 0 };
	DIR *directory = opendir(path);

	if (!directory) {
		if (errno != ENOTDIR && errno != ENOENT)
			diagnose_unreadable(loader, path, strerror(errno));
		return names;
	}
	loader->open_directory = directory;
	source_watch_directory(loader, path);
	for (const struct dirent *entry; (entry = readdir(directory));) {
		if (entry->d_name[0] != '.') {
			const char *name = arena_format(&loader->lasting, "%s", entry->d_name);

			*VECTOR_ADD(&loader->lasting, names.list) = name;
		}
	}
	closedir(directory);
	loader->open_directory = NULL;
	VECTOR_SORT(names.list, compare_names);
	return names;
}

bool tree_pick(struct loader *loader, const char *place, const char *id,
	       struct cpu_locations *found)
{
	const char *slash = strchr(id, '/');
	const char *directory = arena_format(&loader->lasting, "%s/%s", place, id);

	if (!slash || *id == '.' || slash == id || !slash[1] || slash[1] == '.' ||
	    strchr(slash + 1, '/'))
		return false;
	if (!has_events(loader, directory)) {
		source_watch_directory(loader, directory);
		return false;
	}
	add(loader, found,
	    (struct cpu_location){ .id = id, .directory = directory, .root = place });
	return true;
}

static bool scan_tree(struct loader *loader, const char *place, struct cpu_locations *found)
{
	struct strings arches = list_directory(loader, place);
	bool any = false;

	for (size_t i = 0; i < arches.list.count; i++) {
		const char *arch = arches.list.items[i];
		const char *directory = arena_format(&loader->lasting, "%s/%s", place, arch);
		struct strings models = list_directory(loader, directory);

		/* The place is one architecture's directory. */
		if (has_events(loader, directory)) {
			add_directory(loader, found, directory, false);
			any = true;
		}
		for (size_t j = 0; j < models.list.count; j++)
			any |= tree_pick(
				loader, place,
				arena_format(&loader->lasting, "%s/%s", arch, models.list.items[j]),
				found);
	}
	return any;
}

void tree_scan(struct loader *loader, const char *place, struct cpu_locations *found)
{
	struct stat status;

	if (stat(place, &status) != 0)
		diagnose_unreadable(loader, place, strerror(errno));
	else if (!S_ISDIR(status.st_mode))
		add_file(loader, found, place);
	else if (has_events(loader, place))
		add_directory(loader, found, place, true);
	else if (!scan_tree(loader, place, found))
		diagnose_unreadable(loader, place,
				    "there is no file called 'events' here or in ARCH/MODEL below");
}

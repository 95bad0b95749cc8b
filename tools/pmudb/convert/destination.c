#include "destination.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"
#include "input.h"
#include "leftover.h"
#include "map.h"
#include "output_file.h"
#include "path.h"

/* From each path to its struct output_file *, which is NULL where the old file is to go. */
static struct map files;

static _Noreturn void fail_in_the_way(const char *path)
{
	cli_fail(CLI_TROUBLE, "%s is in the way; move it, or give -o another directory", path);
}

static void require_ours(const char *path)
{
	char start[sizeof(DESTINATION_MARK)] = "";
	struct stat status;

	if (lstat(path, &status) != 0)
		return;

	FILE *file = S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
	bool ours =
		file && fgets(start, sizeof(start), file) && strcmp(start, DESTINATION_MARK) == 0;

	if (file)
		fclose(file);
	if (!ours)
		fail_in_the_way(path);
}

static struct output_file **add_path(const char *directory, const char *name)
{
	char *path = kept_format("%s/%s", directory, name);
	bool added;
	struct output_file **file =
		map_obtain(KEPT, &files, path, strlen(path), sizeof(void *), &added);

	if (!added)
		cli_fail(CLI_NO, "two CPUs would both be written to %s", directory);
	return file;
}

FILE *destination_open(const char *directory, const char *name)
{
	static const char *made; /* A directory's files come one after another. */
	struct output_file **file = add_path(directory, name);

	if (!made || strcmp(made, directory) != 0)
		leftover_make_directories(map_key(file));
	made = directory;
	*file = output_file_open(map_key(file));
	return (*file)->stream;
}

FILE *destination_open_marked(const char *directory, const char *name)
{
	require_ours(kept_format("%s/%s", directory, name));

	FILE *stream = destination_open(directory, name);

	fputs(DESTINATION_MARK, stream);
	return stream;
}

void destination_close(FILE *stream)
{
	for (size_t i = files.values.count; i--;) {
		struct output_file *file = *(struct output_file **)files.values.items[i];

		if (file && file->stream == stream) {
			output_file_close(file);
			return;
		}
	}
}

void destination_drop(const char *directory, const char *name)
{
	require_ours(map_key(add_path(directory, name)));
}

void destination_forbid(const char *directory, const char *pattern, const char *allowed)
{
	glob_t found;
	bool any = path_glob(directory, pattern, GLOB_MARK, &found);

	for (size_t i = 0; any && i < found.gl_pathc; i++) {
		const char *name = path_name(found.gl_pathv[i]);

		if (*name && !(allowed && strcmp(name, allowed) == 0))
			fail_in_the_way(found.gl_pathv[i]);
	}
	globfree(&found);
}

/* All files are closed, so a full disk has shown before the first old one is replaced. */
void destination_commit(void)
{
	leftover_hold_signals(true);
	VECTOR_EACH(value, files.values) {
		struct output_file *file = *(struct output_file **)*value;
		const char *path = map_key(*value);

		if (file)
			output_file_commit(file);
		else if (unlink(path) != 0 && errno != ENOENT)
			cli_fail(CLI_TROUBLE, "cannot remove %s: %s", path, strerror(errno));
	}
	leftover_hold_signals(false);
}

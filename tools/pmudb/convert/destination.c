#include "destination.h"

#include <errno.h>
#include <glob.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"
#include "heap.h"
#include "output_file.h"

enum action { MADE_DIRECTORY, WRITE, REMOVE };

struct step {
	enum action action;
	char *path;
	struct output_file *file;
};

static struct step *steps;
static size_t step_count;
static size_t step_capacity;

/* Runs after output_file's own handler has removed the unfinished files. */
static void remove_new_directories(void)
{
	for (size_t i = step_count; i--;)
		if (steps[i].action == MADE_DIRECTORY)
			rmdir(steps[i].path);
}

static struct step *add_step(enum action action, char *path)
{
	if (!steps)
		atexit(remove_new_directories);
	steps = cli_grow(steps, &step_capacity, step_count, sizeof(*steps));
	steps[step_count] = (struct step){ .action = action, .path = path };
	return &steps[step_count++];
}

static void make_directories(char *path)
{
	for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		if (mkdir(path, 0777) == 0)
			add_step(MADE_DIRECTORY, heap_copy(path));
		else if (errno != EEXIST)
			cli_fail(CLI_TROUBLE, "cannot make %s: %s", path, strerror(errno));
		*slash = '/';
	}
}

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

static FILE *open_file(const char *directory, const char *name, bool marked)
{
	char *path = heap_format("%s/%s", directory, name);

	for (size_t i = 0; i < step_count; i++)
		if (strcmp(steps[i].path, path) == 0)
			cli_fail(CLI_NO, "two CPUs would both be written to %s", directory);
	if (marked)
		require_ours(path);
	make_directories(path);

	struct step *step = add_step(WRITE, path);

	step->file = output_file_open(path);
	if (marked)
		fputs(DESTINATION_MARK, step->file->stream);
	return step->file->stream;
}

FILE *destination_open(const char *directory, const char *name)
{
	return open_file(directory, name, false);
}

FILE *destination_open_marked(const char *directory, const char *name)
{
	return open_file(directory, name, true);
}

void destination_drop(const char *directory, const char *name)
{
	require_ours(add_step(REMOVE, heap_format("%s/%s", directory, name))->path);
}

void destination_forbid(const char *directory, const char *pattern, const char *allowed)
{
	char *escaped = heap_zeroed(2 * strlen(directory) + strlen(pattern) + 2, 1);
	char *end = escaped;
	glob_t found;

	for (; *directory; *end++ = *directory++)
		if (strchr("\\*?[", *directory))
			*end++ = '\\';
	sprintf(end, "/%s", pattern);

	bool any = glob(escaped, GLOB_MARK, NULL, &found) == 0;

	free(escaped);
	for (size_t i = 0; any && i < found.gl_pathc; i++) {
		const char *name = strrchr(found.gl_pathv[i], '/') + 1;

		if (*name && !(allowed && strcmp(name, allowed) == 0))
			fail_in_the_way(found.gl_pathv[i]);
	}
	globfree(&found);
}

void destination_commit(void)
{
	/* A full disk must show before the first old file is replaced. */
	for (const struct step *step = steps; step < steps + step_count; step++)
		if (step->file && (fflush(step->file->stream) != 0 || ferror(step->file->stream)))
			cli_fail(CLI_TROUBLE, "cannot write %s: %s", step->path, strerror(errno));
	for (const struct step *step = steps; step < steps + step_count; step++) {
		if (step->file)
			output_file_commit(step->file);
		else if (step->action == REMOVE && unlink(step->path) != 0 && errno != ENOENT)
			cli_fail(CLI_TROUBLE, "cannot remove %s: %s", step->path, strerror(errno));
	}
	while (step_count)
		free(steps[--step_count].path);
}

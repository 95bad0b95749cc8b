#include "output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"
#include "heap.h"

static struct output_file *pending;

static void remove_pending(void)
{
	for (const struct output_file *file = pending; file; file = file->next)
		if (file->temporary)
			unlink(file->temporary);
}

static void add_pending(struct output_file *file)
{
	static bool registered;

	if (!registered)
		registered = atexit(remove_pending) == 0;
	file->next = pending;
	pending = file;
}

static _Noreturn void fail(const char *path)
{
	cli_fail(CLI_TROUBLE, "cannot write %s: %s", path, strerror(errno));
}

static mode_t new_file_mode(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

static void open_beside(struct output_file *file, mode_t mode)
{
	char *temporary = heap_format("%s.XXXXXX", file->path);
	int fd = mkostemp(temporary, O_CLOEXEC);

	if (fd < 0)
		fail(file->path);
	file->temporary = temporary;
	if (fchmod(fd, mode) == 0)
		file->stream = fdopen(fd, "w");
}

struct output_file *output_file_open(const char *path)
{
	struct output_file *file = heap_zeroed(1, sizeof(*file));
	struct stat old;

	add_pending(file);
	if (!path || strcmp(path, "-") == 0) {
		file->stream = stdout;
	} else if (stat(path, &old) != 0) {
		file->path = heap_copy(path);
		open_beside(file, new_file_mode());
	} else if (S_ISREG(old.st_mode)) {
		/* Replace a link's target, not the link. */
		file->path = realpath(path, NULL);
		if (file->path)
			open_beside(file, old.st_mode & 0777);
	} else {
		file->path = heap_copy(path);
		file->stream = fopen(path, "we");
	}
	if (!file->stream)
		fail(path);
	if (file->stream != stdout)
		setvbuf(file->stream, file->buffer, _IOFBF, sizeof(file->buffer));
	return file;
}

void output_file_commit(struct output_file *file)
{
	if (file->stream == stdout) {
		if (cli_finish(CLI_YES) != CLI_YES)
			exit(CLI_TROUBLE);
	} else if (ferror(file->stream) || fclose(file->stream) != 0 ||
		   (file->temporary && rename(file->temporary, file->path) != 0)) {
		fail(file->path);
	}

	struct output_file **link = &pending;

	while (*link != file)
		link = &(*link)->next;
	*link = file->next;
	free(file->temporary);
	free(file->path);
	free(file);
}

#include "copy.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"
#include "leftover.h"
#include "path.h"
#include "pool.h"
#include "store/reader.h"

static bool save(const char *store, const char *path, bool from_copy)
{
	struct store_reader *reader = store_reader_open(store, from_copy);

	store_reader_save(reader, path);

	const char *error = pool_text(store_reader_error(reader));
	bool disturbed = store_reader_disturbed(reader);

	store_reader_close(reader);
	if (error && !disturbed)
		cli_fail(CLI_TROUBLE, "%s", error);
	return !disturbed;
}

void copy_store(const char *store, const char *target)
{
	struct stat status;
	int fd;

	if (strcmp(target, "-") == 0)
		cli_fail(CLI_TROUBLE, "--copy writes a file or directory, not standard output");
	if ((stat(target, &status) == 0 && S_ISDIR(status.st_mode)) || !*path_name(target))
		target = pool_format("%s/" STORE_FILE_NAME, target);

	/* It could be a store, and a log that lay beside the copy would be taken for its own. */
	for (const char *const *end = (const char *const[]){ "", "-wal", NULL }; *end; end++)
		if (lstat(pool_format("%s%s", target, *end), &status) == 0)
			cli_fail(CLI_TROUBLE, "%s%s exists already; --copy replaces nothing",
				 target, *end);
	leftover_make_directories(target);

	struct leftover *temporary = leftover_make_file(target, &fd);

	if (temporary && !save(store, temporary->path, false) && ftruncate(fd, 0) == 0)
		save(store, temporary->path, true);
	if (!temporary || fsync(fd) || close(fd) || rename(temporary->path, target))
		cli_fail(CLI_TROUBLE, "cannot write %s: %s", target, strerror(errno));
	leftover_forget(temporary);
}

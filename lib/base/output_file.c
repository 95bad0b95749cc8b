#include "output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "cli.h"
#include "heap.h"
#include "leftover.h"
#include "path.h"
#include "vector.h"

/* With stdio's own buffer, system calls take a tenth of the generator's time. */
#define BUFFER_BYTES 65536
#define MAX_LINKS    40

static VECTOR(char *) protected_paths;

static _Noreturn void fail(const char *path)
{
	cli_fail(CLI_TROUBLE, "cannot write %s: %s", path, strerror(errno));
}

static bool is_file(const char *path, const struct stat *file)
{
	struct stat status;

	return stat(path, &status) == 0 && status.st_dev == file->st_dev &&
	       status.st_ino == file->st_ino;
}

static bool stat_directory_of(const char *path, struct stat *status)
{
	char *directory = heap_format("%.*s.", (int)(path_name(path) - path), path);
	bool found = stat(directory, status) == 0;

	free(directory);
	return found;
}

enum descriptor_owner { NO_DESCRIPTOR, OUR_DESCRIPTOR, OTHER_DESCRIPTOR };

/* Whether @path names an open file, as /dev/fd/1 and /proc/1/fd/1 do. */
static enum descriptor_owner descriptor_named(const char *path)
{
	const char *name = path_name(path);
	struct stat directory;
	struct stat ours;

	if (!*name || name[strspn(name, "0123456789")] || !stat_directory_of(path, &directory) ||
	    stat("/proc/self/fd", &ours) != 0 || directory.st_dev != ours.st_dev)
		return NO_DESCRIPTOR;
	return directory.st_ino == ours.st_ino ? OUR_DESCRIPTOR : OTHER_DESCRIPTOR;
}

/* Unlike realpath(), this stops at a descriptor's name and takes a link that dangles. Free it. */
static char *follow_links(const char *given)
{
	char *path = heap_copy(given);
	char target[PATH_MAX];
	ssize_t length;

	for (int links = 0; links < MAX_LINKS && !descriptor_named(path) &&
			    (length = readlink(path, target, sizeof(target))) > 0;
	     links++) {
		char *link = path;

		path = heap_format("%.*s%.*s", *target == '/' ? 0 : (int)(path_name(link) - link),
				   link, (int)length, target);
		free(link);
	}
	return path;
}

void output_file_protect(const char *path)
{
	*VECTOR_ADD(HEAP, protected_paths) = heap_copy(path);
}

static bool same_entry(const char *a, const char *b)
{
	struct stat first;
	struct stat second;

	return strcmp(path_name(a), path_name(b)) == 0 && stat_directory_of(a, &first) &&
	       stat_directory_of(b, &second) && first.st_dev == second.st_dev &&
	       first.st_ino == second.st_ino;
}

static void refuse_inputs(const char *path, const struct stat *old)
{
	VECTOR_EACH(input, protected_paths)
		if (old ? S_ISREG(old->st_mode) && is_file(*input, old) : same_entry(*input, path))
			cli_fail(CLI_TROUBLE, "will not write %s: it is part of the input", path);
}

static mode_t new_file_mode(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

/* A file to take the place of @old, which may be NULL. Returns NULL if none can be its equal. */
static FILE *open_beside(struct output_file *file, const struct stat *old)
{
	int fd;

	if (old &&
	    (old->st_nlink > 1 || getxattr(file->path, "system.posix_acl_access", NULL, 0) > 0))
		return NULL;
	file->temporary = leftover_make_file(file->path, &fd);
	if (!file->temporary)
		return NULL;
	if (!old || fchown(fd, old->st_uid, old->st_gid) == 0) {
		/* FAT has no modes, and refuses. */
		fchmod(fd, old ? old->st_mode & 0777 : new_file_mode());
		return heap_check(fdopen(fd, "w"));
	}
	close(fd);
	unlink(file->temporary->path);
	leftover_forget(file->temporary);
	file->temporary = NULL;
	return NULL;
}

static FILE *open_path(struct output_file *file)
{
	enum descriptor_owner descriptor = descriptor_named(file->path);
	struct stat old;
	bool exists = stat(file->path, &old) == 0;

	if (!exists && errno != ENOENT)
		return NULL;
	refuse_inputs(file->path, exists ? &old : NULL);
	if (descriptor == OUR_DESCRIPTOR)
		return fdopen(fcntl(atoi(path_name(file->path)), F_DUPFD_CLOEXEC, 0), "w");
	if (!exists)
		return open_beside(file, NULL);
	if (descriptor || !S_ISREG(old.st_mode))
		return fopen(file->path, "ae");

	/* Root may write anything, but a file that nobody can write is meant to stay. */
	errno = EACCES;
	if (!(old.st_mode & 0222) || access(file->path, W_OK) != 0)
		return NULL;

	FILE *stream = open_beside(file, &old);

	return stream ? stream : open_memstream(&file->content, &file->size);
}

struct output_file *output_file_open(const char *path)
{
	struct output_file *file = heap_zeroed(1, sizeof(*file));

	file->stream = stdout;
	if (!path || strcmp(path, "-") == 0)
		return file;
	file->path = follow_links(path);
	file->stream = open_path(file);
	if (!file->stream)
		fail(path);
	if (file->temporary) {
		file->buffer = heap_check(malloc(BUFFER_BYTES));
		setvbuf(file->stream, file->buffer, _IOFBF, BUFFER_BYTES);
	}
	return file;
}

void output_file_close(struct output_file *file)
{
	if (file->stream == stdout) {
		if (cli_finish(CLI_YES) != CLI_YES)
			cli_exit(CLI_TROUBLE);
	} else if (file->stream && (ferror(file->stream) || fclose(file->stream) != 0)) {
		fail(file->path);
	}
	free(file->buffer);
	file->buffer = NULL;
	file->stream = NULL;
}

/* The room is claimed first, so that a full disk shows before the old text is touched. */
static bool rewrite(const struct output_file *file)
{
	int fd = open(file->path, O_WRONLY | O_CLOEXEC);

	if (fd < 0)
		return false;

	FILE *stream = heap_check(fdopen(fd, "w"));
	bool room = !file->size || fallocate(fd, FALLOC_FL_KEEP_SIZE, 0, (off_t)file->size) == 0 ||
		    errno == EOPNOTSUPP;
	bool written = room && fwrite(file->content, 1, file->size, stream) == file->size &&
		       fflush(stream) == 0 && ftruncate(fd, (off_t)file->size) == 0;

	return fclose(stream) == 0 && written;
}

void output_file_commit(struct output_file *file)
{
	output_file_close(file);
	leftover_hold_signals(true);
	if (file->temporary ? rename(file->temporary->path, file->path) != 0
			    : file->content && !rewrite(file))
		fail(file->path);
	if (file->temporary)
		leftover_forget(file->temporary);
	leftover_hold_signals(false);
	free(file->content);
	free(file->path);
	free(file);
}

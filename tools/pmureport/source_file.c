#include "source_file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "names/sysroot.h"
#include "output_file.h"
#include "text_file.h"

enum { MOST_BYTES = 256 << 20 };

static int open_under(const char *folder, const char *end)
{
	const char *path = pool_format("%s%s", folder, end);

	output_file_protect(path);
	return open_regular_file(path);
}

static int open_in_sysroot(const char *sysroot, const char *path)
{
	char *resolved = sysroot_resolve(sysroot, path);
	int fd = resolved ? open_under("", resolved) : -1;

	free(resolved);
	return fd;
}

/* A checkout elsewhere has only the end of the compiler's path; the longest end wins. */
static int open_source(const struct debug_search *search, const char *path)
{
	const char *rooted = pool_format("/%s", path);
	int fd = -1;

	for (const char *end = rooted; end; end = strchr(end + 1, '/'))
		VECTOR_EACH(folder, search->source_folders.list)
			fd = fd < 0 ? open_under(*folder, end) : fd;
	VECTOR_EACH(sysroot, search->sysroots.list)
		fd = fd < 0 ? open_in_sysroot(*sysroot, path) : fd;
	return fd < 0 ? open_under("", path) : fd;
}

/* Returns the caveat. */
static const char *read_lines(struct source_file *file, int fd, int64_t recorded)
{
	struct text_file text = { .most_bytes = MOST_BYTES };
	struct stat status;

	if (text_file_read(&pool, fd, &text) != TEXT_FILE_OK)
		return pool_format(" (%s)", text.problem);
	for (char *rest = text.bytes; rest && *rest;) {
		char *line = strsep(&rest, "\n");

		line[strcspn(line, "\r")] = '\0';
		*VECTOR_ADD(&pool, file->lines) = line;
	}
	if (fstat(fd, &status) == 0 && status.st_mtime > recorded / SECOND)
		return " (newer than the recording: its lines may have moved)";
	return "";
}

const struct source_file *source_file_read(const struct profile *profile, const char *path)
{
	static struct map files;
	struct source_file *file = OBTAIN(struct source_file, &files, path, NULL);

	if (file->caveat)
		return file;

	int fd = path ? open_source(&profile->places.search, path) : -1;

	file->caveat = path ? " (not found: --source-dir can lead to it)" : "";
	if (fd >= 0) {
		file->caveat = read_lines(file, fd, profile_summary(profile, SIDE_CURRENT).started);
		close(fd);
	}
	return file;
}

const char *source_file_line(const struct source_file *file, uint64_t number)
{
	if (!number || number > file->lines.count)
		return NULL;

	const char *text = file->lines.items[number - 1];
	size_t size = strlen(text) + 1, column = 0;

	for (const char *tab = text; (tab = strchr(tab, '\t')); tab++)
		size += 7;

	char *expanded = arena_zeroed(&pool, size);

	for (; *text; text++)
		do
			expanded[column++] = (char)(*text == '\t' ? ' ' : *text);
		while (*text == '\t' && column % 8);
	return expanded;
}

#include "source.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "loader.h"
#include "text_file.h"

/* flex needs a final newline and two NULs, which take the room after @bytes. */
static struct source *add_source(struct loader *loader, const char *path, char *bytes, size_t size)
{
	struct source *source = arena_zeroed(&loader->arena, sizeof(*source));

	bytes[size] = '\n';
	*source = (struct source){ path, bytes, size + 1, .number = loader->sources.count };
	*VECTOR_ADD(&loader->arena, loader->sources) = source;
	return source;
}

static struct source *read_open_file(struct loader *loader, const char *path, int fd)
{
	struct text_file file = { LOAD_MAX_CPU_BYTES - loader->byte_count,
				  .longest_line = LOAD_MAX_LINE_BYTES };
	struct stat info;

	if (fstat(fd, &info) != 0 || !S_ISREG(info.st_mode)) {
		diagnose_unreadable(loader, path, "not a regular file");
		return NULL;
	}

	enum text_file_status status = text_file_read(&loader->arena, fd, &file);
	struct source *source = add_source(loader, path, file.bytes, file.size);

	if (status == TEXT_FILE_UNREADABLE) {
		diagnose_unreadable(loader, path, file.problem);
	} else if ((uint64_t)info.st_size > file.most_bytes) {
		diagnose(loader, file.bytes, DIAG_LIMIT, "the files of one CPU exceed %u MiB",
			 LOAD_MAX_CPU_BYTES >> 20);
		loader->over_limit = true;
	} else if (status != TEXT_FILE_OK) {
		diagnose(loader, file.bytes + file.problem_at,
			 status == TEXT_FILE_NOT_TEXT ? DIAG_ENCODING : DIAG_LIMIT, "%s",
			 file.problem);
	} else {
		loader->byte_count += file.size;
		source->device = info.st_dev;
		source->inode = info.st_ino;
		return source;
	}
	return NULL;
}

struct source *source_read(struct loader *loader, const char *path, bool *missing)
{
	/* Without O_NONBLOCK, a FIFO would hang the open. */
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	if (fd < 0) {
		if (missing && (errno == ENOENT || errno == ENOTDIR))
			*missing = true;
		else
			diagnose_unreadable(loader, path, strerror(errno));
		return NULL;
	}
	if (loader->options->depends_on)
		loader->options->depends_on(loader->options->context, path);

	loader->open_fd = fd;

	struct source *source = read_open_file(loader, path, fd);

	close(fd);
	loader->open_fd = -1;
	return source;
}

struct source *source_read_optional(struct loader *loader, const char *directory, const char *name)
{
	bool missing;

	if (!directory)
		return NULL;
	return source_read(loader, arena_format(&loader->arena, "%s/%s", directory, name),
			   &missing);
}

void source_watch_directory(struct loader *loader, const char *path)
{
	if (!loader->options->depends_on)
		return;

	/* With the slash, Make does not try to link a directory "events" from events.c. */
	const char *directory = arena_format(&loader->lasting, "%s/", path);

	if (access(directory, F_OK) == 0)
		loader->options->depends_on(loader->options->context, directory);
}

struct source *source_of_text(struct loader *loader, const char *path, struct text text)
{
	char *bytes = arena_zeroed(&loader->arena, text.length + 3);

	return add_source(loader, path, memcpy(bytes, text.start, text.length), text.length);
}

struct source *source_holding(const struct loader *loader, const char *at)
{
	size_t i = loader->sources.count - 1;

	while (i && (uintptr_t)at - (uintptr_t)loader->sources.items[i]->bytes >
			    loader->sources.items[i]->size)
		i--;
	return loader->sources.items[i];
}

/*
 * Most sources draw no diagnostic, so their lines are never counted. The others' are counted only
 * as far as @at, because the lexer keeps a NUL in place of the byte after its latest token.
 */
struct source_line source_line(struct loader *loader, struct source *source, const char *at)
{
	if (!source->line_starts.count)
		*VECTOR_ADD(&loader->arena, source->line_starts) = source->bytes;
	for (const char *next = source->line_starts.items[source->line_starts.count - 1];
	     next < at && (next = memchr(next, '\n', (size_t)(at - next)));)
		*VECTOR_ADD(&loader->arena, source->line_starts) = ++next;

	size_t low = 0;

	for (size_t high = source->line_starts.count; high - low > 1;) {
		size_t middle = (low + high) / 2;

		*(source->line_starts.items[middle] <= at ? &low : &high) = middle;
	}

	const char *start = source->line_starts.items[low];

	return (struct source_line){ { start, strcspn(start, "\r\n") }, (unsigned)low + 1 };
}

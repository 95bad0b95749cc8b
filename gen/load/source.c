#include "source.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "loader.h"

#define CHUNK_BYTES	(1 << 20)
#define TAIL_BYTES	3
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define DOS_END_OF_FILE 0x1a

static struct source *add_source(struct loader *loader, const char *path, size_t size)
{
	struct source *source = arena_zeroed(&loader->arena, sizeof(*source));

	source->path = path;
	source->bytes = arena_resize(&loader->arena, NULL, 1, size + TAIL_BYTES);
	source->number = loader->sources.count;
	*VECTOR_ADD(&loader->arena, source->line_starts) = 0;
	*VECTOR_ADD(&loader->arena, loader->sources) = source;
	return source;
}

/* Carriage returns that no newline follows each end a line, as on old Macs. */
static void mend_line_ends(char *next, const char *end)
{
	for (char *run; (run = memchr(next, '\r', (size_t)(end - next)));) {
		for (next = run; next < end && *next == '\r';)
			next++;
		if (next < end && *next != '\n')
			memset(run, '\n', (size_t)(next - run));
	}
}

static bool check_text(struct loader *loader, const struct source *source, size_t from)
{
	const char *zero = memchr(source->bytes + from, '\0', source->size - from);
	bool marked = !from && source->size >= 2 &&
		      (memcmp(source->bytes, "\xff\xfe", 2) == 0 ||
		       memcmp(source->bytes, "\xfe\xff", 2) == 0);

	if (marked || (zero && zero - source->bytes < 2))
		diagnose(loader, source->bytes, DIAG_ENCODING,
			 "the file is UTF-16 or not text at all; save it as UTF-8");
	else if (zero)
		diagnose(loader, zero, DIAG_ENCODING,
			 "a NUL byte: the file is damaged or not text");
	return !marked && !zero;
}

/* Index the lines in the bytes from @from on, and check them. */
static bool take_in(struct loader *loader, struct source *source, size_t from)
{
	const char *end = source->bytes + source->size;
	char *line = source->bytes + source->line_starts.items[source->line_starts.count - 1];

	mend_line_ends(line, end);
	for (;;) {
		char *newline = memchr(line, '\n', (size_t)(end - line));

		if ((newline ? newline : end) - line > LOAD_MAX_LINE_BYTES) {
			diagnose(loader, line, DIAG_LIMIT, "the line is longer than %d bytes",
				 LOAD_MAX_LINE_BYTES);
			return false;
		}
		if (!newline)
			return check_text(loader, source, from);
		line = newline + 1;
		*VECTOR_ADD(&loader->arena, source->line_starts) = (uint32_t)(line - source->bytes);
	}
}

static struct source *finish(struct source *source)
{
	if (source->size && source->bytes[source->size - 1] == DOS_END_OF_FILE)
		source->size--;
	memcpy(source->bytes + source->size++, "\n\0", TAIL_BYTES);
	return source;
}

/* In chunks, so that a file that breaks a limit is refused before it is all read. */
static struct source *read_chunks(struct loader *loader, struct source *source, int fd, size_t size)
{
	while (source->size < size) {
		size_t from = source->size;
		size_t wanted = size - from < CHUNK_BYTES ? size - from : CHUNK_BYTES;
		ssize_t got = read(fd, source->bytes + from, wanted);

		if (got < 0) {
			diagnose_unreadable(loader, source->path, strerror(errno));
			return NULL;
		}
		if (!got)
			break;
		source->size += (size_t)got;
		if (!take_in(loader, source, from))
			return NULL;
	}
	return finish(source);
}

static struct source *read_open_file(struct loader *loader, const char *path, int fd)
{
	struct stat status;

	if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode)) {
		diagnose_unreadable(loader, path, "not a regular file");
		return NULL;
	}

	bool too_large = (uint64_t)status.st_size > LOAD_MAX_CPU_BYTES - loader->byte_count;
	size_t size = too_large ? 0 : (size_t)status.st_size;
	struct source *source = add_source(loader, path, size);

	if (too_large) {
		diagnose(loader, source->bytes, DIAG_LIMIT, "the files of one CPU exceed %u MiB",
			 LOAD_MAX_CPU_BYTES >> 20);
		loader->over_limit = true;
		return NULL;
	}
	loader->byte_count += size;
	source->device = status.st_dev;
	source->inode = status.st_ino;
	return read_chunks(loader, source, fd, size);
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
	struct source *source = add_source(loader, path, text.length);

	memcpy(source->bytes, text.start, text.length);
	source->size = text.length;
	return finish(source);
}

const struct source *source_holding(const struct loader *loader, const char *at)
{
	size_t i = loader->sources.count - 1;

	while (i && (uintptr_t)at - (uintptr_t)loader->sources.items[i]->bytes >
			    loader->sources.items[i]->size)
		i--;
	return loader->sources.items[i];
}

unsigned source_line_number(const struct source *source, const char *at)
{
	size_t low = 0;
	size_t high = source->line_starts.count;

	while (high - low > 1) {
		size_t middle = (low + high) / 2;

		if (source->bytes + source->line_starts.items[middle] <= at)
			low = middle;
		else
			high = middle;
	}
	return (unsigned)low + 1;
}

struct text source_line(const struct source *source, unsigned number)
{
	size_t start = source->line_starts.items[number - 1];
	struct text line = { source->bytes + start, 0 };

	while (start + line.length < source->size && line.start[line.length] != '\n' &&
	       line.start[line.length] != '\r')
		line.length++;
	if (text_starts_with(line, BYTE_ORDER_MARK))
		line = text_after(line, strlen(BYTE_ORDER_MARK));
	return line;
}

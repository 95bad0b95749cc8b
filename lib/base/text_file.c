#include "text_file.h"

#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CHUNK_BYTES	(1 << 20)
#define TAIL_BYTES	3
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define DOS_END_OF_FILE 0x1a

__attribute__((format(printf, 4, 5))) static enum text_file_status
refuse(struct text_file *file, enum text_file_status status, size_t at, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(file->problem, sizeof(file->problem), format, args);
	va_end(args);
	file->problem_at = at;
	return status;
}

/* Carriage returns that no newline follows each end a line, as on old Macs. */
static void mend_line_ends(char *next, const char *end)
{
	for (char *run; (run = memchr(next, '\r', (size_t)(end - next)));) {
		for (next = run; *next == '\r';)
			next++;
		if (*next != '\n')
			memset(run, '\n', (size_t)(next - run));
	}
}

/* Check the bytes from @from on. *@line is the start of a line, above which all are short. */
static enum text_file_status check(struct text_file *file, size_t from, size_t *line)
{
	const char *bytes = file->bytes;
	const char *zero = memchr(bytes + from, '\0', file->size - from);

	if ((zero && zero - bytes < 2) || strncmp(bytes, "\xff\xfe", 2) == 0 ||
	    strncmp(bytes, "\xfe\xff", 2) == 0)
		return refuse(file, TEXT_FILE_NOT_TEXT, 0,
			      "the file is UTF-16 or not text at all; save it as UTF-8");
	if (zero)
		return refuse(file, TEXT_FILE_NOT_TEXT, (size_t)(zero - bytes),
			      "a NUL byte: the file is damaged or not text");
	while (file->longest_line && file->size - *line > file->longest_line) {
		size_t next = *line + file->longest_line + 1;

		while (next > *line && bytes[next - 1] != '\n' && bytes[next - 1] != '\r')
			next--;
		if (next == *line)
			return refuse(file, TEXT_FILE_OVER_LIMIT, *line,
				      "the line is longer than %zu bytes", file->longest_line);
		*line = next;
	}
	return TEXT_FILE_OK;
}

/* In chunks, so that a file that breaks a limit is refused before it is all read. */
static enum text_file_status read_chunks(struct arena *arena, int fd, struct text_file *file)
{
	struct stat info;
	uint64_t known =
		fstat(fd, &info) == 0 && S_ISREG(info.st_mode) ? (uint64_t)info.st_size : 0;
	size_t room = (known > file->most_bytes ? 0 : (size_t)known) + 1;
	size_t line = 0;

	file->bytes = memset(arena_resize(arena, NULL, 1, room + TAIL_BYTES), 0, TAIL_BYTES);
	while (known <= file->most_bytes && file->size <= file->most_bytes) {
		size_t from = file->size;

		if (from == room) {
			room = 2 * room + BUFSIZ;
			file->bytes = arena_resize(arena, file->bytes, 1, room + TAIL_BYTES);
		}

		ssize_t got = read(fd, file->bytes + from,
				   room - from < CHUNK_BYTES ? room - from : CHUNK_BYTES);

		if (got < 0)
			return refuse(file, TEXT_FILE_UNREADABLE, from, "%s", strerror(errno));
		file->size += (size_t)got;
		memset(file->bytes + file->size, 0, TAIL_BYTES);

		enum text_file_status status = check(file, from, &line);

		if (status != TEXT_FILE_OK || !got || file->size == known)
			return status;
	}
	return refuse(file, TEXT_FILE_OVER_LIMIT, 0, "the file goes over the limit of %zu MiB",
		      file->most_bytes >> 20);
}

enum text_file_status text_file_read(struct arena *arena, int fd, struct text_file *file)
{
	enum text_file_status status = read_chunks(arena, fd, file);
	size_t mark = strlen(BYTE_ORDER_MARK);

	if (file->size && file->bytes[file->size - 1] == DOS_END_OF_FILE)
		file->bytes[--file->size] = '\0';
	mend_line_ends(file->bytes, file->bytes + file->size);
	if (status == TEXT_FILE_OK && strncmp(file->bytes, BYTE_ORDER_MARK, mark) == 0) {
		file->size -= mark;
		memmove(file->bytes, file->bytes + mark, file->size + TAIL_BYTES);
	}
	return status;
}

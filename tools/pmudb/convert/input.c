#include "input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli.h"
#include "load.h"
#include "printable.h"
#include "text_file.h"

#define MAX_NAME_BYTES 1024

struct arena kept_memory;

char *kept_text(const char *start, size_t length)
{
	return memcpy(arena_zeroed(KEPT, length + 1), start, length);
}

char *kept_adopt(char *text)
{
	char *copy = kept_copy(text);

	free(text);
	return copy;
}

void input_fail(struct file_line place, const char *format, ...)
{
	va_list arguments;
	char message[1024];

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	printable_print(stderr, "%s:%u: error: %s\n", place.file, place.line, message);
	cli_exit(CLI_NO);
}

unsigned input_count_lines(const char *start, const char *end)
{
	unsigned count = 0;

	for (; (start = memchr(start, '\n', (size_t)(end - start))); start++)
		count++;
	return count;
}

char *input_read(struct arena *arena, const char *path)
{
	struct text_file file = { .most_bytes = LOAD_MAX_CPU_BYTES };
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		cli_fail(CLI_TROUBLE, "cannot read %s: %s", path, strerror(errno));

	enum text_file_status status = text_file_read(arena, fd, &file);

	close(fd);
	if (status != TEXT_FILE_OK)
		cli_fail(status == TEXT_FILE_UNREADABLE ? CLI_TROUBLE : CLI_NO,
			 "cannot read %s: %s", path, file.problem);
	return file.bytes;
}

char *input_trim(char *text)
{
	struct text trimmed =
		text_trim((struct text){ text, text_plain_spaces(text, strlen(text)) });

	text += trimmed.start - text;
	text[trimmed.length] = '\0';
	return text;
}

bool input_is_name(const char *text)
{
	return *text && strlen(text) <= MAX_NAME_BYTES && !text_unspellable(text_of(text));
}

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

struct arena kept_memory;
size_t input_warning_count;

char *kept_adopt(char *text)
{
	char *copy = kept_copy(text);

	free(text);
	return copy;
}

__attribute__((format(printf, 3, 0))) static void say(struct file_line place, const char *level,
						      const char *format, va_list arguments)
{
	char message[1024];

	vsnprintf(message, sizeof(message), format, arguments);
	printable_print(stderr, "%s%s%.0u: %s: %s\n", place.file, place.line ? ":" : "", place.line,
			level, message);
}

void input_fail(struct file_line place, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say(place, "error", format, arguments);
	va_end(arguments);
	cli_exit(CLI_NO);
}

void input_warn(struct file_line place, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say(place, "warning", format, arguments);
	va_end(arguments);
	input_warning_count++;
}

unsigned input_count_lines(const char *start, const char *end)
{
	unsigned count = 0;

	/* Compilers make vector instructions of a loop with a fixed length. */
	for (; end - start >= 32; start += 32) {
		unsigned char found = 0;

		for (size_t i = 0; i < 32; i++)
			found += start[i] == '\n';
		count += found;
	}
	for (; start < end; start++)
		count += *start == '\n';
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

char *input_one_line(char *text)
{
	char *end = text = input_trim(text);
	size_t length = strlen(text);

	if (printable_ascii_span(text, length) == length && !strstr(text, "  "))
		return text;
	for (const char *next = text; *next; next++) {
		if ((unsigned char)*next > ' ')
			*end++ = *next;
		else if (end > text && end[-1] != ' ')
			*end++ = ' ';
	}
	end[-(end > text && end[-1] == ' ')] = '\0';
	return text;
}

bool input_is_name(const char *text)
{
	return *text && strlen(text) <= MAX_NAME_BYTES && !text_unspellable(text_of(text));
}

#include "input.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "load.h"
#include "printable.h"

#define CHUNK_BYTES	65536
#define MAX_NAME_BYTES	1024
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE	"\xc2\xa0"
#define DOS_END_OF_FILE 0x1a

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
	FILE *file = fopen(path, "re");
	char *text = NULL;
	size_t capacity = 0;
	size_t size = 0;

	for (size_t got = CHUNK_BYTES; file && got == CHUNK_BYTES; size += got) {
		text = vector_reserve(arena, text, &capacity, size + CHUNK_BYTES + 1, 1);
		got = fread(text + size, 1, CHUNK_BYTES, file);
		if (memchr(text + size, '\0', got))
			cli_fail(CLI_NO, "%s is UTF-16 or not text at all; save it as UTF-8 text",
				 path);
		if (size + got > LOAD_MAX_CPU_BYTES)
			cli_fail(CLI_NO, "%s is larger than %u MiB", path,
				 LOAD_MAX_CPU_BYTES >> 20);
	}
	if (!file || ferror(file))
		cli_fail(CLI_TROUBLE, "cannot read %s: %s", path, strerror(errno));
	fclose(file);
	size -= size && text[size - 1] == DOS_END_OF_FILE;
	text[size] = '\0';

	size_t mark = strlen(BYTE_ORDER_MARK);

	if (strncmp(text, BYTE_ORDER_MARK, mark) == 0)
		memmove(text, text + mark, size + 1 - mark);
	return text;
}

char *input_trim(char *text)
{
	for (char *space = text; (space = strstr(space, NO_BREAK_SPACE));)
		space[0] = space[1] = ' ';
	while (isspace((unsigned char)*text))
		text++;

	char *end = text + strlen(text);

	while (end > text && isspace((unsigned char)end[-1]))
		end--;
	*end = '\0';
	return text;
}

bool input_take_number(const char **text, int base, uint64_t *value)
{
	const char *start = *text + strspn(*text, " \t");
	char *end;

	if (!isxdigit((unsigned char)*start))
		return false;
	errno = 0;
	*value = strtoull(start, &end, strncasecmp(start, "0x", 2) == 0 ? 16 : base);
	*text = end + strspn(end, " \t");
	return end != start && !errno;
}

uint64_t input_counters(const char *text)
{
	uint64_t counters = 0;
	uint64_t first;

	while (input_take_number(&text, 10, &first)) {
		uint64_t last = first;

		if (*text == '-' && (text++, !input_take_number(&text, 10, &last)))
			break;
		if (last < first || last >= PMUDB_MAX_COUNTERS)
			break;
		counters |= UINT64_MAX >> (63 - last + first) << first;
		if (!*text)
			return counters;
		if (*text++ != ',')
			break;
	}
	return 0;
}

bool input_is_name(const char *text)
{
	size_t length = 0;

	while ((unsigned char)text[length] > ' ' && text[length] != ',' && text[length] != ':')
		length++;
	/* To the front end, a no-break space ends a name, and so does the first half of one. */
	return length && length <= MAX_NAME_BYTES && !text[length] &&
	       !strstr(text, NO_BREAK_SPACE) && text[length - 1] != *NO_BREAK_SPACE;
}

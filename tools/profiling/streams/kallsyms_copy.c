#include "kallsyms_copy.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "elf/plain_file.h"

struct copied_line {
	struct kallsyms_line parsed; /* Zeroed if it is malformed. */
	const char *next;
	char text[2 * KALLSYMS_NAME_SIZE];
};

static const char *line_around(const struct kallsyms_copy *copy, const char *letter)
{
	const char *before = memrchr(copy->text, '\n', (size_t)(letter - copy->text));

	return before ? before + 1 : copy->text;
}

/* The line at @start must have its end. */
static void read_line(const struct kallsyms_copy *copy, const char *start, struct copied_line *line)
{
	const char *end = memchr(start, '\n', (size_t)(copy->text + copy->size - start));
	const size_t length = (size_t)(end - start);

	line->next = end + 1;
	*(char *)mempcpy(line->text, start, length < sizeof(line->text) ? length : 0) = '\0';
	if (!kallsyms_parse(line->text, &line->parsed))
		line->parsed = (struct kallsyms_line){ 0 };
}

static uint64_t find_name(const struct kallsyms_copy *copy, const char *ending, const char **start)
{
	const char *found = memmem(copy->text, copy->size, ending, strlen(ending));
	struct copied_line line;

	if (!found)
		return 0;
	*start = line_around(copy, found);
	read_line(copy, *start, &line);
	return line.parsed.address;
}

bool kallsyms_copy_open(struct kallsyms_copy *copy, const char *path)
{
	const int fd = open_regular_file(path);
	struct stat status;

	if (fd < 0)
		return false;

	void *text = fstat(fd, &status)
			     ? MAP_FAILED
			     : mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);

	close(fd);
	if (text == MAP_FAILED)
		return false;
	*copy = (struct kallsyms_copy){ .text = text, .size = (size_t)status.st_size };
	copy->start = find_name(copy, " _stext\n", &copy->first_line);
	copy->end = find_name(copy, " _etext\n", &copy->last_line);
	if (!copy->start || copy->end <= copy->start || copy->end - copy->start > UINT32_MAX ||
	    copy->last_line <= copy->first_line)
		kallsyms_copy_close(copy);
	return copy->text;
}

static const char *first_line_after(const struct kallsyms_copy *copy, uint64_t address)
{
	const char *low = copy->first_line, *high = copy->last_line;
	struct copied_line line;

	while (low < high) {
		const char *middle = line_around(copy, low + (high - low) / 2);

		read_line(copy, middle, &line);
		if (line.parsed.address <= address)
			low = line.next;
		else
			high = middle;
	}
	return low;
}

void kallsyms_copy_find(const struct kallsyms_copy *copy, uint64_t address,
			struct listed_function *function)
{
	const char *const after = first_line_after(copy, address);
	struct copied_line line;

	*function = (struct listed_function){ .end = copy->end };
	for (const char *at = after; at < copy->last_line; at = line.next) {
		read_line(copy, at, &line);
		if (line.parsed.code) {
			function->end = line.parsed.address;
			break;
		}
	}

	/* Of several names for one address, the kernel lists the best first. */
	for (const char *at = after; at > copy->first_line;) {
		read_line(copy, at = line_around(copy, at - 1), &line);
		if (line.parsed.address < function->start)
			break;
		if (line.parsed.code) {
			function->start = line.parsed.address;
			memcpy(function->name, line.parsed.name, line.parsed.length + 1);
		}
	}
}

void kallsyms_copy_close(struct kallsyms_copy *copy)
{
	if (copy->text)
		munmap(copy->text, copy->size);
	*copy = (struct kallsyms_copy){ 0 };
}

#include "kallsyms.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/*
 * The names are made of a few thousand words, so they are packed as word numbers. A function is its
 * distance from the one before, then its words. Every so often, a block notes where one starts.
 */
enum { BLOCK_LENGTH = 16, LINE_SIZE = 2 * KALLSYMS_NAME_SIZE };

/* A number takes 14 bits of each unit that it needs. */
enum { UNIT_BITS = 14, MORE = 1 << UNIT_BITS, ENDS_NAME = 2 << UNIT_BITS };

struct kallsyms_block {
	uint32_t start;
	uint32_t packed;
};

bool kallsyms_parse(char *text, struct kallsyms_line *line)
{
	char *rest = text;
	uint64_t address = 0;

	/* Not strtoull(): this file is most of what a short recording costs. */
	for (; isxdigit((unsigned char)*rest); rest++)
		address = address << 4 | (uint64_t)((*rest & 15) + (*rest > '9' ? 9 : 0));
	line->address = address;
	if (rest[0] != ' ' || !rest[1] || rest[2] != ' ')
		return false;

	char *name = rest + 3;
	char *end = name + strcspn(name, "\t\r\n");

	line->code = strchr("tTwW", rest[1]) && *name != '$';
	line->name = name;
	line->length = (size_t)(end - name);
	line->module = NULL;
	if (end[0] == '\t' && end[1] == '[') {
		end[2 + strcspn(end + 2, "]")] = '\0';
		line->module = end + 2;
	}
	*end = '\0';
	return line->length && line->length < KALLSYMS_NAME_SIZE;
}

static void put_number(struct kallsyms *kallsyms, uint32_t number, uint16_t flags)
{
	for (; number >= MORE; number >>= UNIT_BITS)
		*VECTOR_ADD(HEAP, kallsyms->packed) = (uint16_t)(number % MORE | MORE);
	*VECTOR_ADD(HEAP, kallsyms->packed) = (uint16_t)(number | flags);
}

static uint32_t take_number(const uint16_t **next)
{
	uint32_t number = 0;

	for (unsigned shift = 0;; shift += UNIT_BITS) {
		uint32_t unit = *(*next)++;

		number |= unit % MORE << shift;
		if (!(unit & MORE))
			return number;
	}
}

/* A word ends after an underscore, or when it fills a key. */
static void put_name(struct kallsyms *kallsyms, const char *name)
{
	while (*name) {
		struct key word = { 0 };

		for (char *letter = (char *)&word; letter < (char *)(&word + 1) && *name;)
			if ((*letter++ = *name++) == '_' && *name != '_')
				break;
		put_number(kallsyms, key_table_add(&kallsyms->words, word), *name ? 0 : ENDS_NAME);
	}
}

static void pack(struct kallsyms *kallsyms, uint32_t start, const char *name)
{
	put_number(kallsyms, start - kallsyms->end, 0);
	if (kallsyms->count % BLOCK_LENGTH == 0)
		*VECTOR_ADD(HEAP, kallsyms->blocks) =
			(struct kallsyms_block){ start, (uint32_t)kallsyms->packed.count };
	put_name(kallsyms, name);
	kallsyms->end = start;
	kallsyms->count++;
}

/* Returns false when no more of the kernel's code can follow. */
static bool read_line(struct kallsyms *kallsyms)
{
	char text[LINE_SIZE];
	struct kallsyms_line line;

	if (!fgets_unlocked(text, sizeof(text), kallsyms->file))
		return false;
	if (!kallsyms_parse(text, &line))
		return true;
	if (!kallsyms->base) {
		if (strcmp(line.name, "_stext") != 0)
			return true;
		kallsyms->base = line.address;
	}

	uint64_t start = line.address - kallsyms->base;
	bool last = strcmp(line.name, "_etext") == 0;

	if (!kallsyms->base || line.module || start > UINT32_MAX)
		return false;

	/* Of several names for one address, the kernel lists the best first. */
	if (!kallsyms->count || (start > kallsyms->end && (line.code || last)))
		pack(kallsyms, (uint32_t)start, line.name);
	return !last;
}

static void read_on(struct kallsyms *kallsyms)
{
	if (!read_line(kallsyms)) {
		fclose(kallsyms->file);
		kallsyms->file = NULL;
		key_table_seal(&kallsyms->words);
	}
}

void kallsyms_open(struct kallsyms *kallsyms, const char *path)
{
	*kallsyms = (struct kallsyms){ .file = fopen(path, "re") };
	if (kallsyms->file)
		setvbuf(kallsyms->file, kallsyms->buffer, _IOFBF, sizeof(kallsyms->buffer));
	while (kallsyms->file && !kallsyms->base)
		read_on(kallsyms);
}

bool kallsyms_covers(struct kallsyms *kallsyms, uint64_t address)
{
	if (address < kallsyms->base)
		return false;
	while (kallsyms->file && address - kallsyms->base >= kallsyms->end)
		read_on(kallsyms);
	return address - kallsyms->base < kallsyms->end;
}

void kallsyms_find(const struct kallsyms *kallsyms, uint64_t offset,
		   struct kernel_function *function)
{
	size_t low = 0;
	size_t high = kallsyms->blocks.count;

	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		if (kallsyms->blocks.items[middle].start <= offset)
			low = middle;
		else
			high = middle;
	}

	const uint16_t *next = kallsyms->packed.items + kallsyms->blocks.items[low].packed;

	/* A covered address always has an entry after it, which ends its function. */
	*function = (struct kernel_function){ .start = kallsyms->blocks.items[low].start };
	while (offset - function->start >= function->size) {
		function->start += function->size;
		function->packed_name = next;
		while (!(*next++ & ENDS_NAME))
			continue;
		function->size = take_number(&next);
	}
}

void kallsyms_name(const struct kallsyms *kallsyms, const struct kernel_function *function,
		   char name[KALLSYMS_NAME_SIZE])
{
	const uint16_t *next = function->packed_name;

	do {
		const char *word = (const char *)&kallsyms->words.keys[take_number(&next) - 1];

		name = mempcpy(name, word, strnlen(word, sizeof(struct key)));
	} while (!(next[-1] & ENDS_NAME));
	*name = '\0';
}

void kallsyms_close(struct kallsyms *kallsyms)
{
	if (kallsyms->file)
		fclose(kallsyms->file);
	key_table_free(&kallsyms->words);
	free(kallsyms->packed.items);
	free(kallsyms->blocks.items);
}

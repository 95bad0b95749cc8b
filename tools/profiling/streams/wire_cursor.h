/* Reading what perf adds to the kernel's records, in either byte order and at any alignment. */
#ifndef STREAMS_WIRE_CURSOR_H
#define STREAMS_WIRE_CURSOR_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Past the end it is damaged, and gives zeros and empty texts. */
struct wire_cursor {
	const uint8_t *next;
	size_t left;
	bool swapped;
	bool damaged;
};

/* The next @size bytes, as a cursor of their own. */
static inline struct wire_cursor wire_part(struct wire_cursor *cursor, uint64_t size)
{
	struct wire_cursor part = *cursor;

	part.damaged = cursor->damaged |= size > cursor->left;
	part.left = part.damaged ? 0 : (size_t)size;
	cursor->next += part.left;
	cursor->left -= part.left;
	return part;
}

static inline void wire_copy(struct wire_cursor *cursor, void *target, size_t size)
{
	const struct wire_cursor part = wire_part(cursor, size);

	if (!part.damaged)
		memcpy(target, part.next, size);
}

static inline uint16_t wire_u16(struct wire_cursor *cursor)
{
	uint16_t number = 0;

	wire_copy(cursor, &number, sizeof(number));
	return cursor->swapped ? __builtin_bswap16(number) : number;
}

static inline uint32_t wire_u32(struct wire_cursor *cursor)
{
	uint32_t number = 0;

	wire_copy(cursor, &number, sizeof(number));
	return cursor->swapped ? __builtin_bswap32(number) : number;
}

static inline uint64_t wire_u64(struct wire_cursor *cursor)
{
	uint64_t number = 0;

	wire_copy(cursor, &number, sizeof(number));
	return cursor->swapped ? __builtin_bswap64(number) : number;
}

/* A text that ends in a zero. */
static inline const char *wire_text(struct wire_cursor *cursor)
{
	const size_t length = strnlen((const char *)cursor->next, cursor->left);
	const struct wire_cursor text = wire_part(cursor, length + 1);

	return text.damaged ? "" : (const char *)text.next;
}

/* The same, after the size of the room that it has. */
static inline const char *wire_sized_text(struct wire_cursor *cursor)
{
	struct wire_cursor room = wire_part(cursor, wire_u32(cursor));
	const char *text = wire_text(&room);

	cursor->damaged |= room.damaged;
	return text;
}

#endif

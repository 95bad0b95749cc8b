#include "codec.h"

enum { LONGEST_NUMBER = 10, MORE = 0x80 };

static void put_row(struct store_blob *blob, const uint64_t *numbers, size_t count)
{
	VECTOR_EXPECT(HEAP, blob->bytes, count * LONGEST_NUMBER);

	uint8_t *next = blob->bytes.items + blob->bytes.count;

	for (size_t i = 0; i < count; i++) {
		uint64_t rest = numbers[i];

		for (; rest >= MORE; rest >>= 7)
			*next++ = (uint8_t)(rest | MORE);
		*next++ = (uint8_t)rest;
	}
	blob->bytes.count = (size_t)(next - blob->bytes.items);
}

void store_put_frame(struct store_blob *blob, uint32_t number, const struct store_frame *frame)
{
	/* A new frame's caller is mostly the one before it, so the distance is a short number. */
	const uint64_t row[] = { frame->caller ? number - frame->caller : 0, frame->image,
				 frame->symbol, frame->address };

	put_row(blob, row, sizeof(row) / sizeof(*row));
}

void store_put_count(struct store_blob *blob, const struct store_count *count)
{
	const uint64_t row[] = { count->event, count->thread,  count->cpu,
				 count->frame, count->samples, count->weight };

	put_row(blob, row, sizeof(row) / sizeof(*row));
}

static inline uint64_t take(struct store_cursor *cursor, uint64_t highest)
{
	uint64_t number = 0;

	/* Most numbers take one byte. */
	if (cursor->left && *cursor->next < MORE && *cursor->next <= highest) {
		cursor->left--;
		return *cursor->next++;
	}
	for (unsigned shift = 0; shift < 64 && cursor->left; shift += 7) {
		uint8_t byte = *cursor->next++;

		cursor->left--;
		number |= (uint64_t)(byte & ~MORE) << shift;
		if (byte < MORE) {
			cursor->damaged |= number > highest || (shift == 63 && byte > 1);
			return number;
		}
	}
	cursor->damaged = true;
	return 0;
}

bool store_next_frame(struct store_cursor *cursor, uint32_t number, struct store_frame *frame)
{
	if (!cursor->left)
		return false;

	uint32_t distance = (uint32_t)take(cursor, number - 1);

	frame->caller = distance ? number - distance : 0;
	frame->image = (uint32_t)take(cursor, UINT32_MAX);
	frame->symbol = (uint32_t)take(cursor, UINT32_MAX);
	frame->address = take(cursor, UINT64_MAX);
	return !cursor->damaged;
}

bool store_next_count(struct store_cursor *cursor, uint32_t frame_count, struct store_count *count)
{
	if (!cursor->left)
		return false;

	count->event = (uint32_t)take(cursor, UINT32_MAX);
	count->thread = (uint32_t)take(cursor, UINT32_MAX);
	count->cpu = (uint32_t)take(cursor, UINT32_MAX);
	count->frame = (uint32_t)take(cursor, frame_count);
	count->samples = take(cursor, UINT64_MAX);
	count->weight = take(cursor, UINT64_MAX);
	cursor->damaged |= !count->frame;
	return !cursor->damaged;
}

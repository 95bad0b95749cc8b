#include "input.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "heap.h"
#include "records/wire.h"

enum { BUFFER_SIZE = 192 << 10, WAIT_MILLISECONDS = 200, HIGHEST_TYPE = 255 };

/* Unpacking is rationed, so that time follows the size of the file. Small records count as more. */
enum { MOST_EXPANSION = 8192, RECORD_COST = 2048, FIRST_ALLOWANCE = 16 << 20 };

enum stream_step input_damaged(struct input *input, uint64_t offset, const char *problem)
{
	if (!input->error)
		input->error = heap_format("%s is damaged at offset %" PRIu64 ": %s", input->name,
					   offset, problem);
	return STREAM_FAILED;
}

static size_t held(const struct input_buffer *buffer)
{
	return buffer->end - buffer->start;
}

static void make_room(struct input_buffer *buffer)
{
	if (!buffer->bytes)
		buffer->bytes = heap_check(malloc(BUFFER_SIZE));
	buffer->end = held(buffer);
	if (buffer->start)
		memmove(buffer->bytes, buffer->bytes + buffer->start, buffer->end);
	buffer->start = 0;
}

enum stream_step input_need(struct input *input, size_t size)
{
	struct input_buffer *plain = &input->plain;

	while (held(plain) < size) {
		struct pollfd readable = { input->fd, POLLIN, 0 };

		if (input->may_wait && poll(&readable, 1, WAIT_MILLISECONDS) <= 0)
			return STREAM_WAITING;
		make_room(plain);

		const ssize_t got =
			read(input->fd, plain->bytes + plain->end, BUFFER_SIZE - plain->end);

		if (got < 0 && errno != EINTR && errno != EAGAIN) {
			input->error = heap_format("cannot read %s: %m", input->name);
			return STREAM_FAILED;
		}
		if (got <= 0)
			return got ? STREAM_WAITING : STREAM_ENDED;
		plain->end += (size_t)got;
		/* A slow trickle must not keep the caller from its commits. */
		if (input->may_wait && held(plain) < size)
			return STREAM_WAITING;
	}
	return STREAM_RECORD;
}

static void consume(struct input *input, size_t size)
{
	input->plain.start += size;
	input->offset += size;
}

static enum stream_step read_header(struct input *input, const struct input_buffer *buffer,
				    uint64_t offset, struct input_record *record)
{
	struct wire_cursor cursor = { buffer->bytes + buffer->start, held(buffer), input->swapped,
				      false };

	*record = (struct input_record){ .bytes = cursor.next, .offset = offset };
	record->header.type = wire_u32(&cursor);
	record->header.misc = wire_u16(&cursor);
	record->header.size = wire_u16(&cursor);
	if (record->header.size >= sizeof(record->header) && record->header.type &&
	    record->header.type <= HIGHEST_TYPE)
		return STREAM_RECORD;
	cursor = (struct wire_cursor){ record->bytes, sizeof(uint64_t), input->swapped, false };
	return input_damaged(input, offset,
			     wire_u64(&cursor) == WIRE_MAGIC ? "a second stream starts here"
							     : "no record starts here");
}

static enum stream_step ration(struct input *input, uint64_t amount)
{
	if (amount > input->allowance)
		return input_damaged(input, input->packed_offset,
				     "it unpacks to far more than any recording does");
	input->allowance -= amount;
	return STREAM_RECORD;
}

/* All compressed records are one zstd stream, and a record may lie across them. */
static enum stream_step next_unpacked(struct input *input, struct input_record *record)
{
	struct input_buffer *buffer = &input->unpacked;

	for (;;) {
		if (held(buffer) >= sizeof(record->header)) {
			if (read_header(input, buffer, input->packed_offset, record))
				return STREAM_FAILED;
			if (held(buffer) >= record->header.size) {
				buffer->start += record->header.size;
				return ration(input, record->header.size > RECORD_COST
							     ? record->header.size
							     : RECORD_COST);
			}
		}
		make_room(buffer);

		ZSTD_outBuffer out = { buffer->bytes, BUFFER_SIZE, buffer->end };
		const size_t status = ZSTD_decompressStream(input->zstd, &out, &input->packed);

		if (ZSTD_isError(status))
			return input_damaged(input, input->packed_offset,
					     "a compressed record cannot be unpacked");
		if (out.pos == buffer->end && input->packed.pos == input->packed.size)
			return STREAM_ENDED;
		buffer->end = out.pos;
	}
}

static enum stream_step skip_attached(struct input *input)
{
	enum stream_step step = STREAM_RECORD;

	while (input->to_skip && !(step = input_need(input, 1))) {
		const size_t size = held(&input->plain) < input->to_skip ? held(&input->plain)
									 : (size_t)input->to_skip;

		consume(input, size);
		input->to_skip -= size;
	}
	return step;
}

static enum stream_step next_plain(struct input *input, struct input_record *record)
{
	enum stream_step step = skip_attached(input);

	if (!step && input->offset >= input->end) {
		input->cut |= held(&input->unpacked) > 0;
		return STREAM_ENDED;
	}
	if (!step)
		step = input_need(input, sizeof(record->header));
	if (!step)
		step = read_header(input, &input->plain, input->offset, record);
	if (!step && record->header.size > input->end - input->offset)
		step = input_damaged(input, input->offset, "a record runs past the last one");
	if (!step)
		step = input_need(input, record->header.size);
	if (!step) {
		record->bytes = input->plain.bytes + input->plain.start;
		consume(input, record->header.size);
	}
	if (step == STREAM_ENDED)
		input->cut |= held(&input->plain) || held(&input->unpacked) || input->to_skip ||
			      input->end != UINT64_MAX;
	return step;
}

static void begin_unpacking(struct input *input, uint64_t offset, struct wire_cursor packed)
{
	if (!input->zstd) {
		input->zstd = heap_check(ZSTD_createDStream());
		input->allowance = FIRST_ALLOWANCE;
	}
	input->packed = (ZSTD_inBuffer){ packed.next, packed.left, 0 };
	input->packed_offset = offset;
	input->allowance += (uint64_t)MOST_EXPANSION * packed.left;
	input->unpacking = true;
}

enum stream_step input_next(struct input *input, struct input_record *record)
{
	for (;;) {
		enum stream_step step =
			input->unpacking ? next_unpacked(input, record) : STREAM_ENDED;

		if (step != STREAM_ENDED)
			return step;
		input->unpacking = false;
		step = next_plain(input, record);
		if (step || record->header.type < WIRE_FIRST_OF_PERF)
			return step;

		struct wire_cursor body = input_body(record, input->swapped);

		if (record->header.type == WIRE_TRACING_DATA)
			input->to_skip = wire_u32(&body);
		else if (record->header.type == WIRE_AUXTRACE)
			input->to_skip = wire_u64(&body);
		else if (record->header.type == WIRE_COMPRESSED)
			begin_unpacking(input, record->offset, body);
		else if (record->header.type == WIRE_COMPRESSED2)
			begin_unpacking(input, record->offset, wire_part(&body, wire_u64(&body)));
		if (body.damaged)
			return input_damaged(input, record->offset, "a record is too short");
		if (!input->unpacking)
			return step;
	}
}

void input_close(struct input *input)
{
	if (input->fd >= 0)
		close(input->fd);
	ZSTD_freeDStream(input->zstd);
	free(input->plain.bytes);
	free(input->unpacked.bytes);
	free(input->error);
	free(input->name);
}

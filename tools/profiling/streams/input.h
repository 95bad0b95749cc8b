/* One file or pipe, cut into records. Compressed ones are unpacked, and attached data skipped. */
#ifndef STREAMS_INPUT_H
#define STREAMS_INPUT_H

#include <linux/perf_event.h>
#include <zstd.h>

#include "wire_cursor.h"

enum stream_step { STREAM_RECORD, STREAM_WAITING, STREAM_ENDED, STREAM_FAILED };

struct input_buffer {
	uint8_t *bytes;
	size_t start;
	size_t end;
};

/* Start it zeroed, but for the first three. */
struct input {
	char *name;
	int fd;
	uint64_t end; /* The offset at which its records end, or UINT64_MAX. */
	bool swapped;
	bool may_wait;	 /* It is no regular file. */
	bool cut;	 /* It ended before it should have. */
	char *error;	 /* After STREAM_FAILED. */
	uint64_t offset; /* Of the first byte in the buffer. */
	uint64_t to_skip;
	uint64_t latest; /* For the caller: the newest time that it has shown. */
	struct input_buffer plain;

	ZSTD_DStream *zstd;
	ZSTD_inBuffer packed; /* It lies in the plain buffer. */
	bool unpacking;
	uint64_t packed_offset;
	uint64_t allowance; /* What more may be unpacked. */
	struct input_buffer unpacked;
};

struct input_record {
	struct perf_event_header header; /* In our byte order. */
	const uint8_t *bytes;		 /* They last until the next call. */
	uint64_t offset;		 /* In the file: its own, or its compressed record's. */
};

/* Make @size bytes ready at the start of the plain buffer. A pipe is given a moment for that. */
enum stream_step input_need(struct input *input, size_t size);

enum stream_step input_next(struct input *input, struct input_record *record);

/* Fail, with a message that says where. */
enum stream_step input_damaged(struct input *input, uint64_t offset, const char *problem);

void input_close(struct input *input);

/* What follows the header of @record. */
static inline struct wire_cursor input_body(const struct input_record *record, bool swapped)
{
	const size_t header = sizeof(record->header);

	return (struct wire_cursor){ record->bytes + header, record->header.size - header, swapped,
				     false };
}

#endif

/* perf's file, directory and pipe formats as a header and records in order of time. */
#ifndef STREAMS_STREAM_H
#define STREAMS_STREAM_H

#include <stdio.h>

#include "header.h"
#include "order.h"

struct stream {
	struct stream_header header; /* Whole once the first record is given, but for build ids. */
	VECTOR(struct input) inputs; /* The first has the header. */
	struct order order;
	char *path;
	size_t current; /* The input that is being read, and how much more it may give in a row. */
	size_t turn_left;
	size_t open_count; /* The inputs before this one have not ended. */
	uint64_t *aligned;
	FILE *copy;    /* Of a file that comes through a pipe; else NULL. */
	size_t banner; /* The bytes before its start. */
	bool opened;   /* Its first bytes have been understood. */
	bool begun;    /* The header is whole. */
	bool sorted;   /* Its records go through the order. */
	bool ended;

	/* What was found. */
	int64_t written;     /* When a file was last changed; 0 for a pipe. */
	uint64_t first_time; /* Of the first sample that was read. */
	bool cut;
	bool has_trace; /* Of hardware, such as Intel PT, which is skipped. */
	bool said_end;
	char *error;
};

struct stream_record {
	struct perf_record decoded; /* Of perf's own types, only the header. */
	struct wire_cursor body;
	uint64_t offset;
};

/* Open @path, or standard input for "-". A failure shows in stream_next(). Close it either way. */
void stream_open(struct stream *stream, const char *path);

/*
 * The next record, which lasts until the next call. A pipe may give STREAM_WAITING instead. All
 * that came before any damage is given before STREAM_FAILED.
 */
enum stream_step stream_next(struct stream *stream, struct stream_record *record);

/* Read no further. What was read is still given. */
void stream_stop(struct stream *stream);

void stream_close(struct stream *stream);

#endif

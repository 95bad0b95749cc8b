#include "opening.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "heap.h"
#include "length.h"
#include "measure/clock.h"
#include "perf_file.h"
#include "records/wire.h"

#define NOT_PERF "is not in perf's format: it does not start with PERFILE2"

enum {
	PIPE_HEADER_SIZE = 16,
	LONGEST_BANNER = 64 << 10,
	PIPE_ROOM = 1 << 20,
	MOST_DATA_FILES = 4096
};

void stream_add_input(struct stream *stream, const char *path)
{
	const bool standard = strcmp(path, "-") == 0;
	/* A named pipe's writer is awaited in poll(), where a signal can end the wait. */
	const int flags = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
	struct input input = {
		.name = heap_copy(standard ? "standard input" : path),
		.fd = standard ? dup(STDIN_FILENO) : open(path, flags),
		.end = UINT64_MAX,
		.swapped = stream->header.decoder.swapped,
	};
	struct stat status = { 0 };

	if (input.fd < 0 || fstat(input.fd, &status))
		stream->error = heap_format("cannot open %s: %m", input.name);
	else if (standard && isatty(input.fd))
		stream->error = heap_copy("standard input is a terminal; pipe a stream into it");
	input.may_wait = !S_ISREG(status.st_mode);
	if (!input.may_wait && nanoseconds_of(status.st_mtim) > stream->written)
		stream->written = nanoseconds_of(status.st_mtim);

	/* A live writer should not have to drop samples while we read a large symbol table. */
	if (S_ISFIFO(status.st_mode))
		fcntl(input.fd, F_SETPIPE_SZ, PIPE_ROOM);
	*VECTOR_ADD(HEAP, stream->inputs) = input;
	stream->open_count++;
}

static enum stream_step refuse(struct input *input, const char *why)
{
	input->error = heap_format("%s %s", input->name, why);
	return STREAM_FAILED;
}

/* What a file with this start is instead, or NULL. */
static const char *what_else(const struct input_buffer *start)
{
	static const char *const kinds[][2] = {
		{ "\x1f\x8b", "is packed with gzip; pipe it through zcat" },
		{ "\xfd\x37zXZ", "is packed with xz; pipe it through xzcat" },
		{ "\x28\xb5\x2f\xfd", "is packed with zstd; pipe it through zstdcat" },
		{ "BZh", "is packed with bzip2; pipe it through bzcat" },
		{ "PERFFILE", "is in the format of perf before 3.4, which cannot be read" },
		{ "PERFILE2", "ends inside its header" },
		{ "2ELIFREP", "ends inside its header" },
		{ "SQLite", "is a store already; read it with pmureport" },
	};

	for (size_t i = 0; i < LENGTH(kinds); i++)
		if (start->end >= strlen(kinds[i][0]) &&
		    memcmp(start->bytes, kinds[i][0], strlen(kinds[i][0])) == 0)
			return kinds[i][1];
	return start->end ? NULL : "is empty";
}

/*
 * The file format keeps half of its header at the end, so from a pipe it goes to a private file.
 * Each call copies one piece, so that the caller can heed signals.
 */
static enum stream_step spool(struct stream *stream, struct input *input)
{
	FILE *copy = stream->copy = stream->copy ? stream->copy : tmpfile();
	const size_t size = input->plain.end;

	input->plain.end = 0;
	if (copy && fwrite(input->plain.bytes, 1, size, copy) == size) {
		const enum stream_step step = input_need(input, 1);

		if (step != STREAM_ENDED)
			return step == STREAM_FAILED ? step : STREAM_WAITING;
		input->may_wait = false;
		if (!fflush(copy) && dup2(fileno(copy), input->fd) >= 0)
			return STREAM_RECORD;
	}
	input->error = heap_format("cannot keep a copy of %s: %m", input->name);
	return STREAM_FAILED;
}

/* perf record --threads leaves the samples in data.0, data.1 and so on. */
static enum stream_step add_data_files(struct stream *stream)
{
	for (int number = 0; number < MOST_DATA_FILES && !stream->error; number++) {
		char *path = heap_format("%s.%d", stream->path, number);
		struct stat status;
		const bool exists = stat(path, &status) == 0 && S_ISREG(status.st_mode);

		if (exists)
			stream_add_input(stream, path);
		free(path);
		if (!exists)
			break;
	}
	if (stream->inputs.count == 1)
		return refuse(stream->inputs.items,
			      "is one part of what perf record --threads wrote; give its folder");
	return stream->error ? STREAM_FAILED : STREAM_RECORD;
}

static enum stream_step open_file_format(struct stream *stream, struct input *input)
{
	const enum stream_step step = input->may_wait ? spool(stream, input) : STREAM_RECORD;

	if (step)
		return step;
	stream->opened = true;
	if (!perf_file_read_header(input, &stream->header))
		return STREAM_FAILED;
	return stream->header.is_directory ? add_data_files(stream) : STREAM_RECORD;
}

/* Whether perf's magic word is at @offset, in either byte order. Gives the word after it. */
static bool starts_at(struct input *input, size_t offset, uint64_t *header_size)
{
	struct wire_cursor start = { input->plain.bytes + offset, PIPE_HEADER_SIZE, false, false };
	const uint64_t magic = wire_u64(&start);

	input->swapped = start.swapped = magic != WIRE_MAGIC;
	*header_size = wire_u64(&start);
	return magic == WIRE_MAGIC || __builtin_bswap64(magic) == WIRE_MAGIC;
}

enum stream_step stream_read_opening(struct stream *stream)
{
	struct input *input = stream->inputs.items;
	uint64_t header_size;

	if (stream->copy)
		return open_file_format(stream, input);

	/* On a serial line or through a login shell, a banner may come before the pipe format. */
	for (;; stream->banner++) {
		const enum stream_step step = input_need(input, stream->banner + PIPE_HEADER_SIZE);

		if (step == STREAM_WAITING || step == STREAM_FAILED)
			return step;
		if (step == STREAM_ENDED || stream->banner > LONGEST_BANNER)
			return refuse(input, what_else(&input->plain) ? what_else(&input->plain)
								      : NOT_PERF);
		if (starts_at(input, stream->banner, &header_size) &&
		    (!stream->banner ||
		     (header_size == PIPE_HEADER_SIZE && !what_else(&input->plain))))
			break;
	}
	stream->header.decoder.swapped = input->swapped;
	if (header_size != PIPE_HEADER_SIZE)
		return open_file_format(stream, input);
	stream->opened = true;
	input->offset = input->plain.start = stream->banner + PIPE_HEADER_SIZE;
	return STREAM_RECORD;
}

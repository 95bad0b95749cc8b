#include "stream.h"

#include <sys/stat.h>

#include "heap.h"
#include "opening.h"
#include "records/wire.h"

enum { RECORDS_IN_A_TURN = 256 };

void stream_open(struct stream *stream, const char *path)
{
	struct stat status;
	const bool is_folder =
		strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);

	*stream = (struct stream){ .path = heap_format("%s%s", path, is_folder ? "/data" : ""),
				   .aligned = heap_zeroed(UINT16_MAX + 1, 1),
				   .sorted = true };
	stream_add_input(stream, stream->path);
	stream->ended = stream->error;
}

void stream_stop(struct stream *stream)
{
	if (stream->ended)
		return;
	VECTOR_EACH(input, stream->inputs) {
		stream->cut |= input->cut;
		if (input->error && !stream->error)
			stream->error = heap_copy(input->error);
	}

	const char *name = stream->inputs.items->name;

	if (stream->header.is_counts) {
		free(stream->error);
		stream->error = heap_format("%s holds the counts of perf stat, not samples", name);
	}
	if (!stream->error && !stream->header.decoder.events.count)
		stream->error = heap_format("%s ends before it names an event", name);
	stream->ended = true;

	/* Damage before the first sample leaves nothing that is worth keeping. */
	if (stream->begun || !stream->error)
		order_end_round(&stream->order, true);
}

/* Of several files, read on in the one that is furthest behind. */
static struct input *choose_input(struct stream *stream)
{
	if (!stream->turn_left--) {
		stream->turn_left = RECORDS_IN_A_TURN;
		stream->current = 0;
		for (size_t i = 1; i < stream->open_count; i++)
			if (stream->inputs.items[i].latest <
			    stream->inputs.items[stream->current].latest)
				stream->current = i;
	}
	return &stream->inputs.items[stream->current];
}

static enum stream_step retire_input(struct stream *stream, struct input *input)
{
	const struct input ended = *input;

	*input = stream->inputs.items[--stream->open_count];
	stream->inputs.items[stream->open_count] = ended;
	stream->turn_left = 0;
	return stream->open_count ? STREAM_RECORD : STREAM_ENDED;
}

/* Takes the records that describe the stream. Returns NULL, or what is wrong. */
static const char *learn_from(struct stream *stream, const struct input_record *raw)
{
	struct stream_header *header = &stream->header;
	struct wire_cursor body = input_body(raw, header->decoder.swapped);
	const char *problem;
	uint64_t word;

	switch (raw->header.type) {
	case WIRE_ATTR:
		problem = stream->begun ? "an event is added after the first sample"
					: header_take_event(header, &body);
		return problem ? problem : header_take_ids(header, body);
	case WIRE_FEATURE:
		word = wire_u64(&body);
		return header_take_feature(header, word, body);
	case WIRE_EVENT_UPDATE:
		return header_take_update(header, body);
	case WIRE_BUILD_ID:
		return header_take_build_id(header, raw->header.misc, body);
	case WIRE_EXTRA:
		problem = stream->begun ? NULL : header_take_extra(header, body);
		stream->said_end |= wire_u64(&body) == WIRE_END;
		return problem;
	case WIRE_STAT_CONFIG:
		header->is_counts = true;
		return "it holds counts";
	default:
		stream->has_trace |= raw->header.type == WIRE_AUXTRACE;
		return NULL;
	}
}

static bool decode(struct stream *stream, struct input_record raw, struct stream_record *record)
{
	if ((uintptr_t)raw.bytes % sizeof(uint64_t))
		raw.bytes = memcpy(stream->aligned, raw.bytes, raw.header.size);
	record->body = input_body(&raw, stream->header.decoder.swapped);
	record->offset = raw.offset;
	record->decoded.time = 0;
	return record_decode(&stream->header.decoder, raw.bytes, raw.header.size, &record->decoded);
}

/* Our own writers put their records in order, and without times there is no other. */
static bool needs_sorting(const struct stream_header *header)
{
	bool timed = header->writer == WRITTEN_BY_PERF;

	VECTOR_EACH(attr, header->decoder.events)
		timed &= attr->sample_id_all && attr->sample_type & PERF_SAMPLE_TIME;
	return timed;
}

/* A pipe may describe itself up to its first sample, so until then all records are held back. */
static void hold(struct stream *stream, const struct input_record *raw,
		 struct stream_record *record)
{
	const bool counted =
		raw->header.type == PERF_RECORD_SAMPLE ||
		(raw->header.type == WIRE_EXTRA && wire_u64(&record->body) == WIRE_REGION);
	const bool timed = stream->begun || needs_sorting(&stream->header);

	order_add(&stream->order, raw, timed ? record->decoded.time : 0);
	if (!stream->begun && (counted || order_is_full(&stream->order))) {
		stream->begun = true;
		stream->first_time = record->decoded.time;
		stream->sorted = timed;
	}
	if (!stream->sorted || order_is_full(&stream->order))
		order_end_round(&stream->order, !stream->sorted);
}

/* Read one record. It is for the caller if *@given is set. */
static enum stream_step read_record(struct stream *stream, struct stream_record *record,
				    bool *given)
{
	struct input *input = choose_input(stream);
	struct input_record raw;
	const enum stream_step step = input_next(input, &raw);

	if (step)
		return step == STREAM_ENDED ? retire_input(stream, input) : step;
	if (raw.header.type >= WIRE_FIRST_OF_PERF) {
		const char *problem = learn_from(stream, &raw);

		if (problem)
			return input_damaged(input, raw.offset, problem);
		if (raw.header.type == WIRE_FINISHED_ROUND && stream->begun && stream->sorted &&
		    stream->inputs.count == 1)
			order_end_round(&stream->order, false);
		if (raw.header.type != WIRE_EXTRA)
			return STREAM_RECORD;
	} else if (!stream->header.decoder.events.count) {
		return input_damaged(input, raw.offset, "a record comes before any event");
	}
	if (!decode(stream, raw, record))
		return input_damaged(input, raw.offset, "a record's fields do not fit its size");
	if (record->decoded.time > input->latest)
		input->latest = record->decoded.time;
	*given = !stream->sorted;
	if (stream->sorted)
		hold(stream, &raw, record);
	return STREAM_RECORD;
}

enum stream_step stream_next(struct stream *stream, struct stream_record *record)
{
	struct input_record raw;

	for (bool given = false; !given;) {
		if (order_take(&stream->order, &raw)) {
			given = decode(stream, raw, record);
			continue;
		}
		if (stream->ended)
			return stream->error ? STREAM_FAILED : STREAM_ENDED;

		const enum stream_step step = stream->opened ? read_record(stream, record, &given)
							     : stream_read_opening(stream);

		if (step == STREAM_WAITING)
			return step;
		if (step || stream->header.is_counts) {
			stream_stop(stream);
			given = false;
		}
	}
	return STREAM_RECORD;
}

void stream_close(struct stream *stream)
{
	VECTOR_EACH(input, stream->inputs)
		input_close(input);
	free(stream->inputs.items);
	if (stream->copy)
		fclose(stream->copy);
	order_free(&stream->order);
	header_free(&stream->header);
	free(stream->aligned);
	free(stream->error);
	free(stream->path);
}

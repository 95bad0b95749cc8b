#include "from.h"

#include <inttypes.h>

#include "cli.h"
#include "heap.h"
#include "measure/clock.h"

/* After a signal, a pipe's writer has this long to send the rest. It mostly got the signal too. */
#define GRACE (2 * SECOND)

enum { RECORDS_BETWEEN_LOOKS = 256, MOST_MAPPINGS = 8 << 20, MOST_BATCH_ROWS = 1 << 20 };

/* The batch so far. It follows the records' times, so that reports can choose by them. */
struct from_batch {
	int64_t origin; /* Since 1970: when the records' clock showed 0. */
	uint64_t began;
	uint64_t newest;
	int64_t due; /* By CLOCK_MONOTONIC, for a pipe. */
	size_t records;
	size_t notes_given;
};

static int64_t wall_time(const struct from_batch *batch)
{
	/* A made-up time must not overflow what reports do with it. */
	const uint64_t time = (uint64_t)batch->origin + batch->newest;

	return batch->newest && time < INT64_MAX / 2 ? (int64_t)time : clock_now(CLOCK_REALTIME);
}

/* perf gives the date only with -k. Else a file ends when it was written, and a pipe is live. */
static int64_t origin_of(const struct stream *stream)
{
	const struct stream_header *header = &stream->header;
	const uint64_t written =
		(uint64_t)(stream->written ? stream->written : clock_now(CLOCK_REALTIME));

	if (header->has_clock)
		return (int64_t)header->clock_to_wall;
	return (int64_t)(written - (header->last_time ? header->last_time : stream->first_time));
}

static void give_notes(struct importer *importer, struct from_batch *batch)
{
	const struct map *notes = &importer->recorded.notes;

	while (batch->notes_given < notes->values.count) {
		const char *note = map_key(notes->values.items[batch->notes_given++]);

		store_add_note(importer->recording.writer, note);
		cli_message("%s", note);
	}
}

static void end_batch(struct importer *importer, struct from_batch *batch, bool last)
{
	give_notes(importer, batch);
	recording_end_batch(&importer->recording, wall_time(batch), last);
	batch->began = batch->newest;
	batch->due = clock_now(CLOCK_MONOTONIC) + SECOND;
	batch->records = 0;
	importer->mappings = 0;
	VECTOR_EACH(process, importer->recording.pipeline.tasks.processes.values)
		importer->mappings += (**(struct process **)*process).mappings.count;
}

/* A commit looks at every thread, file and event, so it waits for enough records to be worth it. */
static bool batch_is_full(const struct importer *importer, const struct from_batch *batch)
{
	const struct pipeline *pipeline = &importer->recording.pipeline;
	const size_t looked_at = pipeline->tasks.threads.values.count +
				 pipeline->tasks.files.known.values.count + importer->events.count;

	return (batch->newest - batch->began >= SECOND && batch->records > looked_at / 16) ||
	       pipeline->counts.count > MOST_BATCH_ROWS ||
	       pipeline->tree.frames.count > MOST_BATCH_ROWS;
}

static const char *take(struct importer *importer, struct from_batch *batch,
			struct stream_record *record)
{
	const uint64_t time = record->decoded.time;

	if (record->decoded.header.type == PERF_RECORD_SAMPLE && time > batch->newest) {
		batch->newest = time;
		batch->began = batch->began ? batch->began : time;
	}
	if (time && time < batch->newest && importer->stream.sorted &&
	    (record->decoded.header.type == PERF_RECORD_MMAP2 ||
	     record->decoded.header.type == PERF_RECORD_COMM))
		recorded_note(&importer->recorded, "some records came too late to be put in order, "
						   "so a few samples may have an earlier name");

	const char *problem = from_take_record(importer, record);

	batch->records++;
	if (importer->mappings > 2 * (uint64_t)MOST_MAPPINGS) {
		/* A task that has ended outlasts one commit. */
		end_batch(importer, batch, false);
		end_batch(importer, batch, false);
		if (importer->mappings > MOST_MAPPINGS)
			return "its processes have more than 8 million mappings of code at once";
	}
	if (batch_is_full(importer, batch))
		end_batch(importer, batch, false);
	return problem;
}

/* stream_next(), which a signal brings to an end. */
static enum stream_step next(struct importer *importer, struct stream_record *record)
{
	const volatile sig_atomic_t *interrupted = importer->from->interrupted;

	if (interrupted && *interrupted && !importer->stream.ended) {
		const int64_t now = clock_now(CLOCK_MONOTONIC);

		if (!importer->stop_at)
			importer->stop_at = now + (importer->stream.written ? 0 : GRACE);
		if (now >= importer->stop_at) {
			importer->stream.cut = true;
			stream_stop(&importer->stream);
		}
	}
	return stream_next(&importer->stream, record);
}

/* Returns NULL, or a message to free. */
static char *take_all(struct importer *importer, struct from_batch *batch, enum stream_step step,
		      struct stream_record *record)
{
	for (size_t turn = 1; step < STREAM_ENDED; step = next(importer, record), turn++) {
		const char *problem = step == STREAM_RECORD ? take(importer, batch, record) : NULL;

		if (problem)
			return heap_format("%s is damaged at offset %" PRIu64 ": %s",
					   importer->stream.inputs.items->name, record->offset,
					   problem);
		if (step == STREAM_RECORD && turn % RECORDS_BETWEEN_LOOKS)
			continue;
		if (store_writer_error(importer->recording.writer))
			return NULL;
		if (!importer->stream.written && batch->records &&
		    clock_now(CLOCK_MONOTONIC) >= batch->due)
			end_batch(importer, batch, false);
	}
	return step == STREAM_FAILED ? heap_copy(importer->stream.error) : NULL;
}

static void sum_up(struct importer *importer)
{
	const struct stream *stream = &importer->stream;
	struct recorded_machine *recorded = &importer->recorded;

	if (stream->cut || (stream->header.writer == WRITTEN_BY_AGENT && !stream->said_end))
		recorded_note(recorded, "the stream was cut short; what arrived is kept");
	if (stream->banner)
		recorded_note(recorded, "%zu bytes before the stream were skipped", stream->banner);
	if (stream->has_trace)
		recorded_note(recorded,
			      "its hardware trace is left out; perf inject --itrace turns "
			      "that into samples");
	if (stream->header.writer == WRITTEN_BY_PERF && importer->recording.pipeline.lost_reported)
		recorded_note(recorded,
			      "perf lost records, and any change of a process's code among "
			      "them; record with a larger -m");
	recorded_machine_sum_up(recorded);
}

static char *open_recording(struct importer *importer, const struct recording_options *options,
			    int64_t started)
{
	const struct stream_header *header = &importer->stream.header;
	const struct record_source source = { &importer->attrs, &importer->recorded.machine,
					      importer->events.items, importer->events.count,
					      header->kernel_forbidden };
	struct store_recording row = {
		.started = started,
		.cpu = importer->cpu ? pmudb_cpu_id(importer->cpu) : header->cpu,
		.host = header->host,
		.kernel = header->release,
		.machine = header->arch,
		.target = header->target ? header->target : importer->stream.inputs.items->name,
	};

	VECTOR_EACH(attr, importer->attrs.events)
		row.call_graph |= stacks_are_in(attr);

	char *error = recording_open(&importer->recording, options, &row, &source);

	VECTOR_EACH(metric, importer->metrics)
		store_add_metric(importer->recording.writer, metric);
	if (header->writer == WRITTEN_BY_FIRMWARE)
		firmware_start(&importer->firmware, &importer->recording.pipeline.tasks);
	return error;
}

static char *record_all(struct importer *importer, const struct recording_options *options,
			enum stream_step step, struct stream_record *record)
{
	struct from_batch batch = { .origin = origin_of(&importer->stream),
				    .newest = importer->stream.first_time,
				    .due = clock_now(CLOCK_MONOTONIC) + SECOND };
	char *error = open_recording(importer, options, wall_time(&batch));

	if (error)
		return error;
	batch.newest = 0;

	char *damage = take_all(importer, &batch, step, record);

	sum_up(importer);
	if (damage)
		store_add_note(importer->recording.writer, damage);
	end_batch(importer, &batch, true);
	if (damage && !store_writer_error(importer->recording.writer))
		error = heap_format("%s; what came before is kept", damage);
	else
		error = recording_finish(&importer->recording);
	free(damage);
	return error;
}

/* Returns NULL, or a message to free; sets *@status if the user asked for what cannot be. */
static char *read_stream(struct importer *importer, const struct recording_options *options,
			 int *status)
{
	struct stream_record record;
	enum stream_step step;

	while ((step = next(importer, &record)) == STREAM_WAITING)
		continue;
	if (step == STREAM_FAILED)
		return heap_copy(importer->stream.error);
	recorded_machine_identify(&importer->recorded);
	from_name_events(importer);
	if (!importer->events.count)
		return heap_format("%s has no event that takes samples",
				   importer->stream.inputs.items->name);

	char *error = from_choose_metrics(importer, &options->inputs.given);

	if (!error && importer->stream.header.writer == WRITTEN_BY_FIRMWARE)
		error = firmware_open(&importer->firmware, &importer->recorded);
	if (error) {
		*status = CLI_NO;
		return error;
	}
	error = record_all(importer, options, step, &record);
	recording_close(&importer->recording);
	return error;
}

int record_stream(const struct from_options *from, const struct recording_options *options)
{
	struct importer importer = { .from = from };
	int status = CLI_TROUBLE;
	char *error = recorded_machine_open(&importer.recorded, &importer.stream, from->sysroot,
					    &from->elves);

	if (!error) {
		stream_open(&importer.stream, from->path);
		error = read_stream(&importer, options, &status);
	}
	if (error)
		cli_message("%s", error);
	else
		status = CLI_YES;
	recorded_machine_close(&importer.recorded);
	stream_close(&importer.stream);
	map_free(&importer.forks);
	arena_clear(&importer.arena);
	free(error);
	return status;
}

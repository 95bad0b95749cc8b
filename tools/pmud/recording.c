#include "recording.h"

#include <inttypes.h>

#include "cli.h"
#include "heap.h"
#include "measure/clock.h"

enum {
	MOST_WINDOW_FRAMES = 150000, /* This bounds memory. */
	WINDOWS_IN_CAP = 8,	     /* So that dropping one window leaves most of the store. */
};

char *recording_open(struct recorder *recording, const struct recording_options *options,
		     const struct store_recording *row, const struct record_source *source)
{
	struct store_writer *writer = store_writer_open(options->directory, options->max_size);

	*recording = (struct recorder){
		.options = options,
		.writer = writer,
		.totals = heap_zeroed(source->event_count, sizeof(*recording->totals)),
		.batch_started = row->started,
		.trimmed_size = options->max_size ? store_size(writer) : 0,
	};
	store_begin_recording(writer, row);
	pipeline_init(&recording->pipeline, source, writer);
	return store_writer_error(writer) ? heap_copy(store_writer_error(writer)) : NULL;
}

/* Keep the store under its cap, and return whether the window has grown to its share of that. */
static bool apply_cap(struct recorder *recording)
{
	const uint64_t cap = recording->options->max_size;

	if (!cap)
		return false;

	uint64_t size = store_size(recording->writer);

	recording->window_size +=
		size > recording->trimmed_size ? size - recording->trimmed_size : 0;
	recording->trimmed_size = store_trim(recording->writer, cap);
	return recording->window_size > cap / WINDOWS_IN_CAP;
}

void recording_end_batch(struct recorder *recording, int64_t now, bool last)
{
	struct pipeline *pipeline = &recording->pipeline;
	const int64_t started = earlier_of(recording->batch_started, now);
	const int64_t longest = SECOND * (int64_t)recording->options->window_seconds - SECOND / 2;

	for (size_t i = 0; i < pipeline->source.event_count; i++) {
		struct store_tally *total = &recording->totals[i];

		total->received += pipeline->tallies[i].received;
		total->unattributed += pipeline->tallies[i].unattributed;
		total->throttled += pipeline->tallies[i].throttled;
		total->time_enabled += pipeline->tallies[i].time_enabled;
		total->time_running += pipeline->tallies[i].time_running;
	}
	pipeline_commit(pipeline, started, now);
	recording->batch_started = now;
	recording->window_length += now - started;
	if ((apply_cap(recording) || recording->window_length >= longest ||
	     pipeline->tree.frames.count > MOST_WINDOW_FRAMES) &&
	    !last) {
		pipeline_begin_window(pipeline);
		recording->window_length = 0;
		recording->window_size = 0;
	}
}

static void summarize(const struct recorder *recording)
{
	const struct pipeline *pipeline = &recording->pipeline;
	struct store_tally all = { 0 };

	for (size_t i = 0; i < pipeline->source.event_count; i++) {
		const struct store_tally *total = &recording->totals[i];
		const struct unsampled *unsampled = &pipeline->unsampled[i];
		const char *name = pipeline->source.events[i].name;

		all.received += total->received;
		all.unattributed += total->unattributed;
		if (total->time_enabled && !total->time_running)
			cli_message("%s was never scheduled: it found no free counter", name);
		if (!recording->options->quiet && unsampled->taken > unsampled->sampled / 9)
			cli_message(
				"%.0f%% of %s got no sample: it was in tasks shorter than a period%s",
				100 * unsampled->taken / (unsampled->taken + unsampled->sampled),
				name,
				pipeline->source.kernel_forbidden ? ", or in the kernel"
								  : "; try -s or a higher rate");
		if (total->throttled)
			cli_message("the kernel throttled %s %" PRIu64 " times; sample less often",
				    name, total->throttled);
	}
	if (!recording->options->quiet || pipeline->lost)
		cli_message("%" PRIu64 " samples in %s (%" PRIu64 " unattributed, %" PRIu64
			    " lost)",
			    all.received, recording->options->directory, all.unattributed,
			    pipeline->lost);
}

char *recording_finish(struct recorder *recording)
{
	store_finish_recording(recording->writer);
	if (store_writer_error(recording->writer))
		return heap_format("%s; what was committed before is kept",
				   store_writer_error(recording->writer));
	summarize(recording);
	return NULL;
}

void recording_close(struct recorder *recording)
{
	pipeline_free(&recording->pipeline);
	store_writer_close(recording->writer);
	free(recording->totals);
}

#include "recording.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/utsname.h>

#include "cli.h"
#include "heap.h"
#include "measure/clock.h"
#include "sampler.h"

#define BATCH_TIME SECOND

/* How long samples wait, and how long mappings wait when they come in a burst. */
#define SAMPLE_DELAY   (50 * MILLISECOND)
#define TRACKING_DELAY (10 * MILLISECOND)

enum {
	MOST_WINDOW_FRAMES = 150000, /* This bounds memory. */
	WINDOWS_IN_CAP = 8,	     /* So that dropping one window leaves most of the store. */
};

struct recording {
	const struct recording_options *options;
	const struct selection *selection;
	struct store_writer *writer;
	struct sampler sampler;
	struct profile profile;
	struct store_event *events;
	struct store_tally *totals; /* By event. */
	int64_t batch_started;	    /* Since 1970. */
	int64_t window_due;
	uint64_t window_size;  /* What the current window has added to the store. */
	uint64_t trimmed_size; /* The store after the last batch. */
};

static struct store_event stored_event(const struct selected_event *event)
{
	const struct perf_event_attr *attr = &event->attr;

	return (struct store_event){
		.name = event->name,
		.unit = selected_event_unit(event),
		.period = attr->freq ? 0 : attr->sample_period,
		.frequency = attr->freq ? attr->sample_freq : 0,
		.perf_config = attr->config,
		.perf_type = attr->type,
		.run = event->run,
		.kernel = !attr->exclude_kernel,
		.user = !attr->exclude_user,
	};
}

static void begin(struct recording *recording, const struct target *target)
{
	const struct selection *selection = recording->selection;
	char *described = target_describe(target->request);
	struct utsname host;

	uname(&host);
	recording->batch_started = clock_now(CLOCK_REALTIME);
	recording->window_due = clock_now(CLOCK_MONOTONIC) + recording->options->window;
	recording->trimmed_size = recording->options->max_size ? store_size(recording->writer) : 0;

	const struct store_recording row = {
		.started = recording->batch_started,
		.cpu = pmudb_text(selection->cpu, selection->cpu->id),
		.host = host.nodename,
		.kernel = host.release,
		.machine = host.machine,
		.target = described,
		.note = selection->notes,
		.call_graph = recording->options->call_graph,
	};

	store_begin_recording(recording->writer, &row);
	free(described);
	recording->totals = heap_zeroed(selection->count, sizeof(*recording->totals));
	recording->events = heap_zeroed(selection->count, sizeof(*recording->events));
	for (size_t i = 0; i < selection->count; i++)
		recording->events[i] = stored_event(&selection->events[i]);
	profile_init(&recording->profile, recording->writer, recording->events, selection->count,
		     row.call_graph);
}

static void commit_batch(struct recording *recording)
{
	struct profile *profile = &recording->profile;
	uint64_t lost = sampler_end_batch(&recording->sampler, profile);
	int64_t started = recording->batch_started;
	int64_t now = clock_now(CLOCK_REALTIME);

	for (size_t i = 0; i < profile->event_count; i++) {
		struct store_tally *total = &recording->totals[i];

		total->received += profile->tallies[i].received;
		total->unattributed += profile->tallies[i].unattributed;
		total->throttled += profile->tallies[i].throttled;
		total->time_enabled += profile->tallies[i].time_enabled;
		total->time_running += profile->tallies[i].time_running;
	}
	recording->batch_started = now;
	profile_commit(profile, earlier_of(started, now), now, lost);
}

/* Keep the store under its cap, and return whether the window has grown to its share of that. */
static bool apply_cap(struct recording *recording)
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

static void end_batch(struct recording *recording, int64_t now)
{
	commit_batch(recording);
	if (apply_cap(recording) || now >= recording->window_due ||
	    recording->profile.tree.frames.count > MOST_WINDOW_FRAMES) {
		profile_begin_window(&recording->profile);
		recording->window_due = now + recording->options->window - BATCH_TIME / 2;
		recording->window_size = 0;
	}
}

/* Take the records that are waiting, but stop at @deadline if they come faster than that. */
static void take_records(struct recording *recording, int64_t deadline)
{
	for (bool more = true; more; more &= clock_now(CLOCK_MONOTONIC) < deadline)
		profile_add_records(&recording->profile,
				    collector_take(&recording->sampler.collector, &more));
}

static void sample_until_end(struct recording *recording, struct target *target)
{
	const struct number_list *news = &recording->sampler.collector.news;
	int64_t batch_due = clock_now(CLOCK_MONOTONIC) + BATCH_TIME;
	bool busy = false;

	while (!target->ended && !store_writer_error(recording->writer)) {
		int64_t now = clock_now(CLOCK_MONOTONIC);

		if (now >= batch_due) {
			end_batch(recording, now);
			batch_due = now + BATCH_TIME;
		}
		now += busy ? TRACKING_DELAY : SAMPLE_DELAY;
		busy = target_wait(target, earlier_of(now, batch_due), busy ? NULL : news);
		take_records(recording, batch_due);
	}
	sampler_stop(&recording->sampler);
	take_records(recording, NEVER);
	commit_batch(recording);
	apply_cap(recording);
	store_finish_recording(recording->writer);
}

static void summarize(const struct recording *recording)
{
	struct store_tally all = { 0 };

	for (size_t i = 0; i < recording->selection->count; i++) {
		const struct store_tally *total = &recording->totals[i];
		const char *name = recording->events[i].name;

		all.received += total->received;
		all.unattributed += total->unattributed;
		if (total->time_enabled && !total->time_running)
			cli_message("%s was never scheduled: it found no free counter", name);
		if (total->throttled)
			cli_message("the kernel throttled %s %" PRIu64 " times; sample less often",
				    name, total->throttled);
	}
	if (!recording->options->quiet || recording->sampler.lost)
		cli_message("%" PRIu64 " samples in %s (%" PRIu64 " unattributed, %" PRIu64
			    " lost)",
			    all.received, recording->options->directory, all.unattributed,
			    recording->sampler.lost);
}

static char *store_trouble(const struct recording *recording)
{
	const char *error = store_writer_error(recording->writer);

	return error ? heap_format("%s", error) : NULL;
}

static char *run(struct recording *recording, struct target *target)
{
	begin(recording, target);

	char *error = store_trouble(recording);

	if (!error) {
		sampler_start(&recording->sampler, target, &recording->profile);
		error = target_start(target);
	}

	/* A command that cannot run leaves no recording. */
	if (!error) {
		store_commit(recording->writer, NULL);
		sample_until_end(recording, target);
		if (store_writer_error(recording->writer))
			error = heap_format("%s; what was committed before is kept",
					    store_writer_error(recording->writer));
		else
			summarize(recording);
	}
	profile_free(&recording->profile);
	free(recording->events);
	free(recording->totals);
	return error;
}

char *record(const struct recording_options *options, struct selection *selection,
	     struct target *target)
{
	struct recording recording = { .options = options, .selection = selection };
	char *error = sampler_open(&recording.sampler, selection, target, options->call_graph);

	if (!error) {
		recording.writer = store_writer_open(options->directory);
		error = store_trouble(&recording);
	}
	if (!error) {
		if (recording.sampler.counters.unsettled)
			selection_add_note(selection, heap_format(COUNTERS_UNSETTLED_NOTE));
		selection_print_notes(selection);
		error = run(&recording, target);
	}
	sampler_close(&recording.sampler);
	if (recording.writer)
		store_writer_close(recording.writer);
	return error;
}

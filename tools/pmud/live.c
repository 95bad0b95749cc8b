#include "live.h"

#include <sys/utsname.h>

#include "heap.h"
#include "measure/clock.h"
#include "metrics.h"
#include "names/live_machine.h"
#include "rings/sampler.h"

#define BATCH_TIME SECOND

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

static char *open_recording(struct recorder *recording, const struct recording_options *options,
			    const struct selection *selection, const struct target *target,
			    const struct record_source *source)
{
	char *described = target_describe(target->request);
	struct utsname host;

	uname(&host);

	const struct store_recording row = {
		.started = clock_now(CLOCK_REALTIME),
		.cpu = pmudb_text(selection->cpu, selection->cpu->id),
		.host = host.nodename,
		.kernel = host.release,
		.machine = host.machine,
		.target = described,
		.note = selection->notes,
		.call_graph = options->call_graph,
	};
	char *error = recording_open(recording, options, &row, source);

	metrics_store(recording->writer, selection, &options->inputs);
	free(described);
	return error;
}

/* Take the records that are waiting, but stop at @deadline if they come faster than that. */
static void take_records(struct recorder *recording, struct sampler *sampler, int64_t deadline)
{
	for (bool more = true; more; more &= clock_now(CLOCK_MONOTONIC) < deadline) {
		const struct record_queue *queue = sampler_take(sampler, &more);

		pipeline_add(&recording->pipeline, queue->items, queue->count);
	}
}

static void end_batch(struct recorder *recording, struct sampler *sampler, bool last)
{
	sampler_queue_readings(sampler);
	take_records(recording, sampler, last ? NEVER : 0);
	recording_end_batch(recording, clock_now(CLOCK_REALTIME), last);
}

static char *sample_until_end(struct recorder *recording, struct sampler *sampler,
			      struct target *target, struct kernel *kernel)
{
	const struct record_queue *running = sampler_start(sampler);

	pipeline_add(&recording->pipeline, running->items, running->count);

	/* A command that cannot run leaves no recording. */
	char *error = target_start(target);
	int64_t batch_due = clock_now(CLOCK_MONOTONIC) + BATCH_TIME;

	if (error)
		return error;
	store_commit(recording->writer, NULL);
	while (!target->ended && !store_writer_error(recording->writer)) {
		const int64_t now = clock_now(CLOCK_MONOTONIC);

		if (now >= batch_due) {
			end_batch(recording, sampler, false);
			batch_due = now + BATCH_TIME;
			kernel->modules_checked = false;
		}
		sampler_wait(sampler, target, batch_due);
		take_records(recording, sampler, batch_due);
	}
	sampler_stop(sampler);
	end_batch(recording, sampler, true);
	return recording_finish(recording);
}

static char *record_from(struct sampler *sampler, const struct recording_options *options,
			 const struct selection *selection, struct target *target)
{
	struct kernel kernel = { .root = "" };
	const struct machine machine = live_machine(&kernel);
	struct store_event *events = heap_zeroed(selection->count, sizeof(*events));
	const struct record_source source = { sampler->decoder, &machine, events, selection->count,
					      selection->narrowed };
	struct recorder recording;

	for (size_t i = 0; i < selection->count; i++)
		events[i] = stored_event(&selection->events[i]);
	/* They will all be needed, and reading them should be no part of the profile. */
	if (target->request->kind == TARGET_SYSTEM && selection_includes_kernel(selection))
		kernel_read_names(&kernel);

	char *error = open_recording(&recording, options, selection, target, &source);

	if (!error) {
		selection_print_notes(selection);
		error = sample_until_end(&recording, sampler, target, &kernel);
	}
	recording_close(&recording);
	kernel_free(&kernel);
	free(events);
	return error;
}

char *record_live(const struct recording_options *options, struct selection *selection,
		  struct target *target)
{
	struct sampler sampler = { 0 };
	char *error = sampler_open(&sampler, selection, target, options->call_graph);

	if (sampler.counters.unsettled)
		selection_add_note(selection, heap_format(COUNTERS_UNSETTLED_NOTE));
	if (!error)
		error = record_from(&sampler, options, selection, target);
	sampler_close(&sampler);
	return error;
}

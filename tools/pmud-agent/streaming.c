#include "streaming.h"

#include <inttypes.h>

#include "cli.h"
#include "heap.h"
#include "measure/clock.h"
#include "preamble.h"
#include "records/wire.h"
#include "relay.h"

#define READING_INTERVAL SECOND

/* How long to wait for the link before looking at the rings, where mappings must not grow old. */
#define LINK_DELAY (10 * MILLISECOND)

/* Take the records that are waiting, but stop at @deadline if they come faster than that. */
static void take_records(struct relay *relay, struct sampler *sampler, int64_t deadline)
{
	/* The rings can hold a burst for a while, which spares samples if the link is fast. */
	const int64_t spare_until = clock_now(CLOCK_MONOTONIC) + sampler->patience;
	bool any = false;

	for (bool more = true; more; more &= clock_now(CLOCK_MONOTONIC) < deadline) {
		const struct record_queue *queue = sampler_take(sampler, &more);

		relay_records(relay, queue);
		any |= queue->count > 0;
		if (more)
			link_flush(relay->link, spare_until);
	}
	if (any)
		link_add(relay->link, WIRE_FINISHED_ROUND, 0, NULL, 0, NULL, NULL);
}

static void send_readings(struct relay *relay, struct sampler *sampler, int64_t deadline)
{
	take_records(relay, sampler, deadline);
	sampler_queue_readings(sampler);
	take_records(relay, sampler, deadline);
	relay->kernel.modules_checked = false;
}

static void sample_until_end(struct relay *relay, struct sampler *sampler, struct target *target)
{
	const int64_t link_delay = earlier_of(LINK_DELAY, sampler->patience);
	int64_t due = clock_now(CLOCK_MONOTONIC) + READING_INTERVAL;
	struct link *link = relay->link;

	while (!target->ended && !link->error) {
		const int64_t now = clock_now(CLOCK_MONOTONIC);

		if (now >= due) {
			due = now + READING_INTERVAL;
			send_readings(relay, sampler, due);
		}
		sampler_wait(sampler, target, link_flush(link, now + link_delay) ? due : 0);
		take_records(relay, sampler, due);
	}
	sampler_stop(sampler);
	relay->patient = true;
	send_readings(relay, sampler, NEVER);
	link_add(link, WIRE_EXTRA, 0, &(uint64_t){ WIRE_END }, sizeof(uint64_t), NULL, NULL);
	link_finish(link);
}

static void summarize(const struct relay *relay, bool quiet)
{
	if (relay->link->error || (quiet && !relay_lost(relay)))
		return;
	cli_message("%" PRIu64 " samples sent (%" PRIu64 " lost)%s", relay->sent, relay_lost(relay),
		    relay->crowded_out > relay->sent / 100 ? "; the link is too slow for this rate"
							   : "");
}

static void add_notes(struct selection *selection, const struct sampler *sampler, bool call_graph)
{
	if (sampler->counters.unsettled)
		selection_add_note(selection, heap_copy(COUNTERS_UNSETTLED_NOTE));
	if (call_graph && !sampler->decoder->events.items->sample_stack_user)
		selection_add_note(selection,
				   heap_copy("stacks cannot be copied here, so callers in programs "
					     "may be missing (MIPS needs Linux 5.13)"));
}

static char *stream_from(struct sampler *sampler, const struct measure_options *options,
			 const struct selection *selection, struct target *target,
			 struct relay *relay)
{
	preamble_send(relay->link, sampler, selection, &options->inputs);
	selection_print_notes(selection);
	if (selection_includes_kernel(selection) &&
	    (options->call_graph || target->request->kind == TARGET_SYSTEM))
		kernel_names_prepare(&relay->kernel);
	relay_records(relay, sampler_start(sampler));

	/* A command that cannot run leaves no stream. */
	char *error = target_start(target);

	if (error)
		return error;
	sample_until_end(relay, sampler, target);
	summarize(relay, options->quiet);
	return NULL;
}

char *streaming_run(const struct measure_options *options, struct selection *selection,
		    struct target *target, struct link *link)
{
	struct relay relay;
	struct sampler sampler = { .sink = relay_description, .sink_context = &relay };
	char *error = sampler_open(&sampler, selection, target, options->call_graph);

	if (!error) {
		add_notes(selection, &sampler, options->call_graph);
		relay_init(&relay, link, sampler.decoder);
		error = stream_from(&sampler, options, selection, target, &relay);
		relay_free(&relay);
	}
	sampler_close(&sampler);
	return error;
}

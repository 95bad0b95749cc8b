#include "heading.h"

#include <inttypes.h>
#include <string.h>

#include "heap.h"
#include "terminal.h"

/* Recordings that say the same thing say it once. */
static void add(struct map *items, const char *label, char *text)
{
	const struct heading_item item = { label, pool_take(text) };

	*(struct heading_item *)map_obtain(items, &item, sizeof(item), sizeof(item), NULL) = item;
}

static const char *describe_sampling(const struct event *event, const struct tally *tally)
{
	if (tally->frequency)
		return pool_take(heap_format("%" PRIu64 " times a second", tally->frequency));
	if (!tally->period)
		return "at several periods";
	return pool_take(heap_format("every %" PRIu64 " %s", tally->period,
				     strcmp(event->unit, "nanoseconds") == 0 ? "ns" : "events"));
}

static const char *describe_turns(const struct tally *tally)
{
	double share = percent_of(tally->time_running, tally->time_enabled);

	if (tally->time_enabled && !tally->time_running && !tally->received)
		return ", never scheduled";
	if (!tally->time_running || share >= 99.95)
		return "";
	return pool_take(heap_format(", multiplexed: on a counter %.1f%% of the time", share));
}

static void add_event(struct map *items, const struct event *event, const struct tally *tally)
{
	const char *modes = event->kernel == event->user ? ""
			    : event->kernel		 ? ", kernel only"
							 : ", user only";

	add(items, "Event",
	    heap_format("%s %s%s, %" PRIu64 " samples%s", event->label,
			describe_sampling(event, tally), modes, tally->selected.samples,
			describe_turns(tally)));
}

static void add_samples(struct map *items, const struct summary *sum)
{
	const char *selected = "", *throttled = "";

	if (sum->samples != sum->received)
		selected = pool_take(heap_format(", %" PRIu64 " selected", sum->samples));
	if (sum->throttled)
		throttled = pool_take(heap_format("; throttled %" PRIu64 " times", sum->throttled));
	add(items, "Samples",
	    heap_format("%" PRIu64 " received%s, %" PRIu64 " lost, %" PRIu64 " unattributed%s",
			sum->received, selected, sum->lost, sum->unattributed, throttled));
}

static void add_notes(struct map *items, const struct recording *recording)
{
	for (const char *line = recording->note; *line;) {
		int length = (int)strcspn(line, "\n");

		add(items, "Note", heap_format("%.*s", length, line));
		line += length + (line[length] == '\n');
	}
	if (!recording->finished)
		add(items, "Note",
		    heap_format("pmud is still recording, or did not end in good order"));
	if (recording->dropped_windows)
		add(items, "Note",
		    heap_format("the store's size cap has dropped the oldest samples"));
}

const char *heading_title(const struct profile *profile)
{
	const struct list *recordings = &profile->recordings[SIDE_CURRENT];
	const struct recording *first = recordings->items[0];

	if (recordings->count > 1)
		return pool_take(heap_format("%zu recordings", recordings->count));
	return first->target;
}

static void add_source(struct map *items, const struct list *recordings)
{
	const struct recording *first = recordings->items[0];

	if (recordings->count > 1)
		add(items, "Recording", heap_format("%zu merged", recordings->count));
	else
		add(items, "Recording",
		    heap_format("%" PRId64 " in %s: %s", first->id, first->store, first->target));
	for (size_t i = 0; i < recordings->count; i++) {
		const struct recording *recording = recordings->items[i];

		add(items, "CPU", heap_format("%s (%s)", recording->cpu, recording->machine));
	}
}

struct list heading_items(const struct profile *profile, enum side side)
{
	const struct list *recordings = &profile->recordings[side];
	struct summary sum = profile_summary(profile, side);
	struct map items = { 0 };

	add_source(&items, recordings);
	for (size_t i = 0; i < profile->events.count; i++) {
		const struct event *event = profile->events.items[i];

		if (event->tallies[side].recorded)
			add_event(&items, event, &event->tallies[side]);
	}
	add(&items, "Duration",
	    heap_format("%.2f s from %s", (double)sum.duration / NANOSECONDS,
			moment_format(sum.started)));
	add_samples(&items, &sum);
	for (size_t i = 0; i < recordings->count; i++)
		add_notes(&items, recordings->items[i]);
	for (size_t i = 0; side == SIDE_CURRENT && i < profile->notes.count; i++)
		add(&items, "Note", heap_format("%s", (const char *)profile->notes.items[i]));
	return items.values;
}

static void print_side(FILE *stream, const struct profile *profile, enum side side)
{
	struct list items = heading_items(profile, side);

	for (size_t i = 0; i < items.count; i++) {
		const struct heading_item *item = items.items[i];

		fprintf(stream, "%-10s %s\n", item->label, printable(item->text));
	}
}

void heading_print(FILE *stream, const struct profile *profile)
{
	if (profile_compares(profile)) {
		fputs("Before:\n", stream);
		print_side(stream, profile, SIDE_BASELINE);
		fputs("\nAfter:\n", stream);
	}
	print_side(stream, profile, SIDE_CURRENT);
}

#include "heading.h"

#include <inttypes.h>
#include <string.h>

#include "metrics.h"
#include "printable.h"

enum { NOTABLE_UNSAMPLED = 20 }; /* One part in so many. */

/* Recordings that say the same thing say it once. */
static void add(struct map *items, const char *label, const char *text)
{
	const struct heading_item item = { label, text };

	*OBTAIN(struct heading_item, items, item, NULL) = item;
}

static const char *describe_sampling(const struct event *event, const struct event_tally *tally)
{
	if (tally->frequency)
		return pool_format("%" PRIu64 " times a second", tally->frequency);
	if (tally->is_read && !tally->period)
		return "read at each sample";
	if (!tally->period)
		return "at several periods";
	return pool_format("every %" PRIu64 " %s", tally->period,
			   strcmp(event->unit, "nanoseconds") == 0 ? "ns" : "events");
}

static const char *describe_turns(const struct event_tally *tally)
{
	double share = percent_of(tally->time_running, tally->time_enabled);

	if (tally->time_enabled && !tally->time_running && !tally->received)
		return ", never scheduled";
	if (!tally->time_running || share >= 99.95)
		return "";
	return pool_format(", multiplexed: on a counter %.1f%% of the time", share);
}

static void add_event(struct map *items, const struct event *event, const struct event_tally *tally)
{
	const char *modes = event->kernel == event->user ? ""
			    : event->kernel		 ? ", kernel only"
							 : ", user only";

	add(items, "Event",
	    pool_format("%s %s%s, %" PRIu64 " samples%s", event->label,
			describe_sampling(event, tally), modes, tally->selected.samples,
			describe_turns(tally)));
	if (tally->unsampled > tally->selected.weight / NOTABLE_UNSAMPLED)
		add(items, "Note",
		    pool_format(
			    "%.1f%% of %s got no sample, as in tasks shorter than a period; it is "
			    "shown as [unsampled]",
			    percent_of(tally->unsampled, tally->selected.weight), event->label));
}

static void add_metric(struct map *items, const struct metric_column *metric,
		       const struct profile *profile)
{
	const char *unit = metric->stored.unit;

	add(items, "Metric",
	    pool_format("%s %s%s%s", metric->stored.name,
			metric_text(metric_overall(metric, profile)), *unit ? " " : "", unit));
}

static void add_samples(struct map *items, const struct summary *sum)
{
	const char *selected = "", *throttled = "";

	if (sum->samples != sum->received)
		selected = pool_format(", %" PRIu64 " selected", sum->samples);
	if (sum->throttled)
		throttled = pool_format("; throttled %" PRIu64 " times", sum->throttled);
	add(items, "Samples",
	    pool_format("%" PRIu64 " received%s, %" PRIu64 " lost, %" PRIu64 " unattributed%s",
			sum->received, selected, sum->lost, sum->unattributed, throttled));

	/* Rounded down, so that 100.0% means all. */
	if (sum->stacks)
		add(items, "Stacks",
		    pool_format(
			    "%.1f%% whole",
			    (unsigned)(10 * percent_of(sum->stacks - sum->truncated, sum->stacks)) /
				    10.0));
}

static void add_notes(struct map *items, const struct shown_recording *recording)
{
	for (const char *line = recording->stored.note; *line;) {
		int length = (int)strcspn(line, "\n");

		add(items, "Note", pool_format("%.*s", length, line));
		line += length + (line[length] == '\n');
	}
	if (!recording->stored.finished)
		add(items, "Note", "pmud is still recording, or did not end in good order");
	if (recording->stored.dropped_windows)
		add(items, "Note", "the store's size cap has dropped the oldest samples");
}

const char *heading_title(const struct profile *profile)
{
	size_t count = profile->recordings[SIDE_CURRENT].count;

	return count > 1 ? pool_format("%zu recordings", count)
			 : profile->recordings[SIDE_CURRENT].items[0]->stored.target;
}

struct map heading_items(const struct profile *profile, enum side side)
{
	const struct shown_recording *first = profile->recordings[side].items[0];
	size_t count = profile->recordings[side].count;
	struct summary sum = profile_summary(profile, side);
	struct map items = { 0 };

	add(&items, "Recording",
	    count > 1 ? pool_format("%zu recordings, merged", count)
		      : pool_format("%" PRId64 " in %s: %s", first->stored.id, first->store,
				    first->stored.target));
	VECTOR_EACH(each, profile->recordings[side])
		add(&items, "CPU",
		    *(*each)->stored.machine
			    ? pool_format("%s (%s)", (*each)->stored.cpu, (*each)->stored.machine)
			    : (*each)->stored.cpu);
	VECTOR_EACH(event, profile->events)
		if ((*event)->tallies[side].recordings)
			add_event(&items, *event, &(*event)->tallies[side]);
	for (size_t i = 0; side == SIDE_CURRENT && i < profile->metrics.count; i++)
		add_metric(&items, profile->metrics.items[i], profile);
	add(&items, "Duration",
	    pool_format("%.2f s from %s", (double)sum.duration / SECOND, time_format(sum.started)));
	add_samples(&items, &sum);
	VECTOR_EACH(recording, profile->recordings[side])
		add_notes(&items, *recording);
	for (size_t i = 0; side == SIDE_CURRENT && i < profile->notes.list.count; i++)
		add(&items, "Note", profile->notes.list.items[i]);
	return items;
}

static void print_side(FILE *stream, const struct profile *profile, enum side side)
{
	struct map items = heading_items(profile, side);

	VECTOR_EACH(each, items.values) {
		const struct heading_item *item = *each;

		printable_print(stream, "%-10s %s\n", item->label, item->text);
	}
}

void heading_print(FILE *stream, const struct profile *profile)
{
	if (profile->recordings[SIDE_BASELINE].count) {
		fputs("Before:\n", stream);
		print_side(stream, profile, SIDE_BASELINE);
		fputs("\nAfter:\n", stream);
	}
	print_side(stream, profile, SIDE_CURRENT);
}

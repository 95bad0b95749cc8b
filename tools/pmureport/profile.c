#include "profile.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "cli.h"
#include "length.h"
#include "measure/modes.h"

/* The kernel keeps this much of a process's name. */
enum { PROCESS_NAME_LENGTH = 15 };

static int fold(char letter)
{
	return letter == '-' ? '_' : tolower((unsigned char)letter);
}

/* As everywhere in pmudb, case does not count and "-" is "_". A unit mask may be left out. */
static bool names_event(const char *word, const char *name)
{
	for (; *word && fold(*word) == fold(*name); word++)
		name++;
	return !*word && (!*name || *name == ':');
}

const char *event_full_label(const struct event *event)
{
	const char *label =
		pool_format("%s%s", event->name, mode_suffix(event->kernel, event->user));

	return event->repeat ? pool_format("%s:%u", label, event->repeat + 1) : label;
}

static bool filter_passes_event(const struct filter *filter, const struct event *event)
{
	VECTOR_EACH(word, filter->events.list)
		if (names_event(*word, event_full_label(event)))
			return true;
	return !filter->events.list.count;
}

/* "[kernel]" is a name, not a set of letters. */
static bool matches(const char *word, const char *text)
{
	return strcmp(word, text) == 0 || (word[0] != '[' && fnmatch(word, text, 0) == 0);
}

/* A cgroup holds those below it. */
static bool filter_passes_cgroup(const struct filter *filter, const char *cgroup)
{
	VECTOR_EACH(word, filter->cgroups.list)
		if (matches(*word, cgroup) || matches(pool_format("%s/*", *word), cgroup))
			return true;
	return !filter->cgroups.list.count;
}

bool filter_passes_thread(const struct filter *filter, const struct store_thread *thread)
{
	bool cut_short = strlen(thread->process) == PROCESS_NAME_LENGTH;

	if (!filter_passes_cgroup(filter, thread->cgroup))
		return false;
	VECTOR_EACH(word, filter->processes.list)
		if (strcmp(*word, pool_format("%d", (int)thread->pid)) == 0 ||
		    matches(*word, thread->process) ||
		    (cut_short && strncmp(*word, thread->process, PROCESS_NAME_LENGTH) == 0))
			return true;
	return !filter->processes.list.count;
}

bool filter_passes_image(const struct filter *filter, const struct image *image)
{
	VECTOR_EACH(word, filter->images.list)
		if (matches(*word, strchr(*word, '/') ? image->path : image->name) ||
		    strcmp(*word, image->build_id) == 0)
			return true;
	return !filter->images.list.count;
}

static bool alike(const struct event *a, const struct store_event *b)
{
	return strcmp(a->name, b->name) == 0 && a->kernel == b->kernel && a->user == b->user;
}

/* NULL if the filter leaves it out. */
static struct event *column_for(struct profile *profile, const struct store_view *view,
				const struct store_event *stored)
{
	struct event wanted = { .name = pool_text(stored->name),
				.unit = pool_text(stored->unit),
				.kernel = stored->kernel,
				.user = stored->user,
				.index = profile->events.count };

	for (const struct store_event *earlier = view->events.items; earlier < stored; earlier++)
		wanted.repeat += alike(&wanted, earlier);
	VECTOR_EACH(known, profile->events)
		if (alike(*known, stored) && (*known)->repeat == wanted.repeat)
			return *known;
	if (!filter_passes_event(&profile->filter, &wanted))
		return NULL;
	return *VECTOR_ADD(&pool, profile->events) =
		       memcpy(NEW(struct event), &wanted, sizeof(wanted));
}

static void note_sampling(struct event_tally *tally, const struct store_event *stored)
{
	bool differs = tally->recordings &&
		       (tally->period != stored->period || tally->frequency != stored->frequency);

	tally->period = differs ? 0 : stored->period;
	tally->frequency = differs ? 0 : stored->frequency;
	tally->is_read = !stored->period && !stored->frequency;
	tally->recordings++;
}

void profile_add_recording(struct profile *profile, enum side side,
			   struct shown_recording *recording, const struct store_view *view)
{
	struct store_recording *kept = &recording->stored;
	const char **texts[] = { &kept->cpu,	 &kept->host,	&kept->kernel,
				 &kept->machine, &kept->target, &kept->note };

	*kept = view->recording;
	for (size_t i = 0; i < LENGTH(texts); i++)
		*texts[i] = pool_text(*texts[i]);
	recording->started = recording->ended = kept->started;
	*VECTOR_ADD(&pool, profile->recordings[side]) = recording;
	VECTOR_EACH(stored, view->events) {
		struct event *event = column_for(profile, view, stored);

		*VECTOR_ADD(&pool, recording->events) = event;
		if (event)
			note_sampling(&event->tallies[side], stored);
	}
}

void recording_add_batch(struct shown_recording *recording, enum side side,
			 const struct store_batch *batch)
{
	if (!recording->batches || batch->started < recording->started)
		recording->started = batch->started;
	if (!recording->batches || batch->ended > recording->ended)
		recording->ended = batch->ended;
	recording->batches++;
	recording->lost += batch->lost;
	for (size_t i = 0; i < recording->events.count; i++) {
		if (!recording->events.items[i])
			continue;

		struct event_tally *tally = &recording->events.items[i]->tallies[side];

		recording->received += batch->tallies[i].received;
		tally->received += batch->tallies[i].received;
		tally->throttled += batch->tallies[i].throttled;
		tally->time_enabled += batch->tallies[i].time_enabled;
		tally->time_running += batch->tallies[i].time_running;
	}
}

void profile_note(struct profile *profile, const char *note)
{
	*VECTOR_ADD(&pool, profile->notes.list) = note;
}

static void require_event(const struct profile *profile, const char *word)
{
	VECTOR_EACH(event, profile->events)
		if (names_event(word, event_full_label(*event)))
			return;
	cli_fail(CLI_NO, "no event '%s' was recorded; --list shows those that were", word);
}

void profile_finish(struct profile *profile)
{
	VECTOR_EACH(word, profile->filter.events.list)
		require_event(profile, *word);
	VECTOR_EACH(event, profile->events) {
		size_t namesakes = 0;

		VECTOR_EACH(other, profile->events)
			namesakes += (*other)->name == (*event)->name;
		(*event)->label = namesakes > 1 ? event_full_label(*event) : (*event)->name;
	}
}

struct summary profile_summary(const struct profile *profile, enum side side)
{
	struct summary sum = { .started = INT64_MAX };

	VECTOR_EACH(event, profile->events) {
		const struct event_tally *tally = &(*event)->tallies[side];

		sum.samples += tally->selected.samples;
		sum.received += tally->received;
		sum.unattributed += tally->unattributed;
		sum.stacks += tally->stacks;
		sum.truncated += tally->truncated;
		sum.throttled += tally->throttled;
	}
	VECTOR_EACH(each, profile->recordings[side]) {
		const struct shown_recording *recording = *each;

		sum.lost += recording->lost;
		sum.duration += (uint64_t)recording->ended - (uint64_t)recording->started;
		sum.call_graph |= recording->stored.call_graph;
		if (recording->started < sum.started)
			sum.started = recording->started;
	}
	return sum;
}

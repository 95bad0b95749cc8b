#include "profile.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "cli.h"
#include "heap.h"
#include "terminal.h"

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

static const char *mode_suffix(const struct event *event)
{
	return event->kernel == event->user ? "" : event->kernel ? ":k" : ":u";
}

static const char *full_label(const struct event *event)
{
	const char *label = pool_take(heap_format("%s%s", event->name, mode_suffix(event)));

	return event->repeat ? pool_take(heap_format("%s:%u", label, event->repeat + 1)) : label;
}

static bool filter_passes_event(const struct filter *filter, const struct event *event)
{
	for (size_t i = 0; i < filter->events.count; i++)
		if (names_event(filter->events.items[i], full_label(event)))
			return true;
	return !filter->events.count;
}

bool filter_passes_thread(const struct filter *filter, const struct thread *thread)
{
	bool cut_short = strlen(thread->process) == PROCESS_NAME_LENGTH;
	char pid[sizeof("-2147483648")];

	for (size_t i = 0; i < filter->processes.count; i++) {
		const char *word = filter->processes.items[i];

		snprintf(pid, sizeof(pid), "%d", (int)thread->pid);
		if (strcmp(word, pid) == 0 || strcmp(word, thread->process) == 0 ||
		    (word[0] != '[' && fnmatch(word, thread->process, 0) == 0) ||
		    (cut_short && strncmp(word, thread->process, PROCESS_NAME_LENGTH) == 0))
			return true;
	}
	return !filter->processes.count;
}

bool filter_passes_image(const struct filter *filter, const struct image *image)
{
	for (size_t i = 0; i < filter->images.count; i++) {
		const char *word = filter->images.items[i];
		const char *text = strchr(word, '/') ? image->path : image->name;

		/* "[kernel]" is a name, not a set of letters. */
		if (strcmp(word, text) == 0 || strcmp(word, image->build_id) == 0 ||
		    (word[0] != '[' && fnmatch(word, text, 0) == 0))
			return true;
	}
	return !filter->images.count;
}

static bool alike(const struct event *a, const struct event *b)
{
	return a->name == b->name && a->kernel == b->kernel && a->user == b->user &&
	       a->repeat == b->repeat;
}

struct event *profile_event(struct profile *profile, const struct event *wanted)
{
	for (size_t i = 0; i < profile->events.count; i++) {
		struct event *known = profile->events.items[i];

		if (alike(known, wanted))
			return known;
	}

	struct event *event = pool_alloc(1, sizeof(*event));

	*event = *wanted;

	event->index = profile->events.count;
	if (!filter_passes_event(&profile->filter, event))
		return NULL;
	list_add(&profile->events, event);
	return event;
}

static void require_event(const struct profile *profile, const char *word)
{
	for (size_t i = 0; i < profile->events.count; i++)
		if (names_event(word, full_label(profile->events.items[i])))
			return;
	cli_fail(CLI_NO, "no event '%s' was recorded; --list shows those that were",
		 printable(word));
}

void profile_finish(struct profile *profile)
{
	for (size_t i = 0; i < profile->filter.events.count; i++)
		require_event(profile, profile->filter.events.items[i]);

	for (size_t i = 0; i < profile->events.count; i++) {
		struct event *event = profile->events.items[i];
		size_t namesakes = 0;

		for (size_t j = 0; j < profile->events.count; j++)
			namesakes +=
				((struct event *)profile->events.items[j])->name == event->name;
		event->label = namesakes > 1 ? full_label(event) : event->name;
	}
}

struct summary profile_summary(const struct profile *profile, enum side side)
{
	struct summary sum = { 0 };

	for (size_t i = 0; i < profile->events.count; i++) {
		const struct tally *tally =
			&((struct event *)profile->events.items[i])->tallies[side];

		sum.samples += tally->selected.samples;
		sum.received += tally->received;
		sum.unattributed += tally->unattributed;
		sum.throttled += tally->throttled;
	}
	for (size_t i = 0; i < profile->recordings[side].count; i++) {
		const struct recording *recording = profile->recordings[side].items[i];

		sum.lost += recording->lost;
		sum.duration += (uint64_t)recording->ended - (uint64_t)recording->started;
		if (!i || recording->started < sum.started)
			sum.started = recording->started;
	}
	return sum;
}

bool profile_compares(const struct profile *profile)
{
	return profile->recordings[SIDE_BASELINE].count;
}

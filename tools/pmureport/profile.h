/*
 * What a report is made from. Samples are not kept: they pass, one row of the store at a time, to
 * the report, which adds them up its own way. So memory follows the report's size, not the store's.
 */
#ifndef PMUREPORT_PROFILE_H
#define PMUREPORT_PROFILE_H

#include "places.h"
#include "store/reader.h"
#include "time_bound.h"

/* A comparison has two sides; any other report has the first alone. */
enum side { SIDE_CURRENT, SIDE_BASELINE, SIDES };

struct event_tally {
	struct amount selected; /* What passed the filters. */
	uint64_t unattributed;	/* Of those. */
	uint64_t received;
	uint64_t throttled;
	uint64_t time_enabled;
	uint64_t time_running;
	uint64_t period; /* Both are 0 if recordings differ in them. */
	uint64_t frequency;
	size_t recordings;	/* How many have the event. */
	uint64_t unsampled;	/* The selected weight that got no sample. */
	uint64_t sample_weight; /* That of every selected sample, or 1 if they differ. */
	uint64_t stacks;	/* Selected samples whose stack is known to be whole or not. */
	uint64_t truncated;	/* Of those. */
	bool is_read;		/* It is a counter that was read at another event's samples. */
};

/* One column of a report: the events of all recordings that have this name and these modes. */
struct event {
	const char *name;
	const char *label; /* The name, and what tells it from others of that name. */
	const char *unit;
	bool kernel;
	bool user;
	unsigned repeat; /* How many like it come before it in its recording. */
	size_t index;
	struct event_tally tallies[SIDES];
};

struct shown_recording {
	const char *store;
	struct store_recording stored;
	uint64_t batches;
	int64_t started; /* These two bound the batches that were read. */
	int64_t ended;
	uint64_t lost;
	uint64_t received;
	VECTOR(struct event *) events; /* By number in the store; NULL if it is filtered out. */
};

struct sample {
	enum side side;
	const struct event *event;
	const struct store_thread *thread;
	uint32_t cpu;
	const char *region; /* With one, the amount is its entries and count, without a stack. */
	struct amount amount;
	struct location *const *stack; /* Innermost first. */
	size_t depth;		       /* 1 unless profile.wants_stacks. */
};

/* Each list holds words, of which one must match; an empty list lets all pass. */
struct filter {
	struct strings events;
	struct strings processes;
	struct strings images;
	struct strings cgroups;
	struct time_bound since;
	struct time_bound until;
	bool whole_baseline; /* The times hold for the current side alone. */
};

struct profile {
	struct filter filter;
	bool wants_stacks;
	bool wants_only_places; /* No threads, CPUs or callers: a location's samples come as one. */
	bool unfolds_inlined;	/* Inlined calls come as frames of their own. */
	void (*take)(void *report, const struct sample *sample); /* Either may be NULL. */
	void (*take_region)(void *report, const struct sample *sample);
	void *report;

	struct places places;
	VECTOR(struct event *) events;
	VECTOR(struct shown_recording *) recordings[SIDES];
	struct map recordings_read;
	struct map metrics_read;
	VECTOR(const struct metric_column *) metrics;
	bool has_regions;
	struct strings notes; /* Sentences on what the report could not show. */
};

/* The sums over one side's events and recordings. */
struct summary {
	uint64_t samples;
	uint64_t received;
	uint64_t unattributed;
	uint64_t throttled;
	uint64_t stacks;
	uint64_t truncated;
	uint64_t lost;
	uint64_t duration;
	int64_t started;
	bool call_graph; /* Some recording has one. */
};

/* Fill in @recording from @view, and give each of its events a column. */
void profile_add_recording(struct profile *profile, enum side side,
			   struct shown_recording *recording, const struct store_view *view);
void recording_add_batch(struct shown_recording *recording, enum side side,
			 const struct store_batch *batch);

void profile_note(struct profile *profile, const char *note);

/* Label the events once all are known. Exits if the filter names one that is not among them. */
void profile_finish(struct profile *profile);

struct summary profile_summary(const struct profile *profile, enum side side);

/* Its name and modes, and which use of them it is. */
const char *event_full_label(const struct event *event);

bool filter_passes_thread(const struct filter *filter, const struct store_thread *thread);
bool filter_passes_image(const struct filter *filter, const struct image *image);

static inline bool filter_has_times(const struct filter *filter)
{
	return filter->since.time != INT64_MIN || filter->until.time != INT64_MAX;
}

static inline double percent_of(uint64_t part, uint64_t whole)
{
	return whole ? 100 * (double)part / (double)whole : 0;
}

#endif

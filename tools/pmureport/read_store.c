#include "read_store.h"

#include <inttypes.h>

#include "cli.h"
#include "distinct_hash.h"
#include "length.h"
#include "metrics.h"
#include "names.h"
#include "output_file.h"
#include "progress.h"
#include "store/reader.h"

struct known_thread {
	struct store_thread thread;
	bool wanted;
};

struct known_image {
	struct image *image;
	struct location *whole; /* For a report that tells only images apart. */
	bool wanted;
};

struct known_symbol {
	struct image *image;
	const struct function *function;
	struct location *location; /* The last one found in it. */
	bool is_nameless;
};

struct known_frame {
	struct location *location; /* NULL until a sample needs it. */
	bool is_truncated;	   /* Its stack has no root. */
	bool is_unattributed;
};

struct store_reading {
	struct profile *profile;
	const struct store_choice *choice;
	struct store_reader *reader;
	const char *file;
	const struct store_view *view;
	struct shown_recording *recording;
	struct map images; /* What was read, by id in the store. */
	struct index symbols_by_id;
	VECTOR(struct known_symbol) symbols;

	int64_t window;
	VECTOR(struct known_thread) threads;
	VECTOR(struct known_frame) frames;
	VECTOR(struct location *) stack;
};

static struct known_image *image_of(struct store_reading *reading, uint32_t id)
{
	struct profile *profile = reading->profile;
	bool added;
	struct known_image *known = OBTAIN(struct known_image, &reading->images, id, &added);

	if (added) {
		const struct store_image none = { 0, UNKNOWN_NAME, "", "", "" };
		const struct store_image stored = id ? store_read_image(reading->reader, id) : none;

		known->image = places_image(&profile->places, &stored, &reading->recording->stored);
		known->wanted = filter_passes_image(&profile->filter, known->image);
	}
	return known;
}

static struct known_symbol *symbol_of(struct store_reading *reading,
				      const struct store_frame *frame)
{
	uint32_t *row = index_put(&reading->symbols_by_id, &pool, distinct_hash(frame->symbol),
				  hashes_suffice, NULL);

	if (*row == NO_ROW) {
		struct image *image = image_of(reading, frame->image)->image;
		const struct store_symbol stored =
			store_read_symbol(reading->reader, frame->symbol);

		*row = (uint32_t)reading->symbols.count;
		*VECTOR_ADD(&pool, reading->symbols) = (struct known_symbol){
			.image = image,
			.function = places_function(&reading->profile->places, image, stored),
			.is_nameless = !*stored.name,
		};
	}
	return &reading->symbols.items[*row];
}

static struct location *locate(struct store_reading *reading, const struct store_frame *frame)
{
	struct places *places = &reading->profile->places;

	if (places->detail == DETAIL_IMAGE) {
		struct known_image *known = image_of(reading, frame->image);

		if (!known->whole)
			known->whole = places_location(places, known->image, NULL, 0);
		return known->whole;
	}
	if (!frame->symbol)
		return places_location(places, image_of(reading, frame->image)->image, NULL,
				       frame->address);

	struct known_symbol *known = symbol_of(reading, frame);

	/* A debug file may have several functions in one nameless range. */
	const struct function *named =
		known->is_nameless ? places_debug_function(places, known->image, frame->address)
				   : NULL;

	if (named)
		return places_location(places, known->image, named, frame->address);
	if (!known->location ||
	    (places->detail == DETAIL_LINE && known->location->address != frame->address))
		known->location =
			places_location(places, known->image, known->function, frame->address);
	return known->location;
}

/* Fill reading->stack from frame @number outwards. */
static void find_stack(struct store_reading *reading, uint32_t number)
{
	struct profile *profile = reading->profile;

	reading->stack.count = 0;
	do {
		const struct store_frame *frame = &reading->view->frames.items[number - 1];
		struct location **location = &reading->frames.items[number - 1].location;

		if (!*location) {
			*location = locate(reading, frame);
			if (profile->places.keeps_addresses)
				*VECTOR_ADD(&pool, (*location)->image->addresses) = frame->address;
		}
		if (!profile->unfolds_inlined)
			*VECTOR_ADD(&pool, reading->stack) = *location;
		else
			for (struct location *at = places_unfold(&profile->places, *location); at;
			     at = at->inlined_in)
				*VECTOR_ADD(&pool, reading->stack) = at;
		number = frame->caller;
	} while (number && profile->wants_stacks);
	if (!profile->wants_stacks)
		reading->stack.count = 1;
}

static void tally_sample(struct store_reading *reading, struct event_tally *tally,
			 struct amount amount, const struct known_frame *frame)
{
	const struct store_recording *recording = &reading->view->recording;

	amount_add(&tally->selected, amount);
	tally->unattributed += frame->is_unattributed ? amount.samples : 0;
	if (!amount.samples) {
		tally->unsampled += amount.weight;
		return;
	}
	if (!tally->sample_weight)
		tally->sample_weight = amount.weight / amount.samples;
	if (!amount.weight || amount.weight != tally->sample_weight * amount.samples)
		tally->sample_weight = 1;

	/* Format 1 did not mark the stacks that were cut short. */
	if (recording->call_graph && recording->format >= 2) {
		tally->stacks += amount.samples;
		tally->truncated += frame->is_truncated ? amount.samples : 0;
	}
}

static void pass_held(const struct store_reading *reading, struct location *location)
{
	static const struct store_thread anyone;
	const struct sample sample = { .side = reading->choice->side,
				       .event = location->held_event,
				       .thread = &anyone,
				       .amount = location->held,
				       .stack = &location,
				       .depth = 1 };

	if (sample.event)
		reading->profile->take(reading->profile->report, &sample);
	location->held_event = NULL;
	location->held = (struct amount){ 0 };
}

static bool is_wanted(struct store_reading *reading, const struct store_count *count)
{
	const struct store_frame *frame = &reading->view->frames.items[count->frame - 1];

	return reading->threads.items[count->thread - 1].wanted &&
	       (!reading->profile->filter.images.list.count ||
		image_of(reading, frame->image)->wanted);
}

static void pass_count(struct store_reading *reading, const struct store_count *count)
{
	struct profile *profile = reading->profile;
	struct event *event = reading->recording->events.items[count->event];

	if (!event || !is_wanted(reading, count))
		return;
	find_stack(reading, count->frame);

	const uint64_t period = reading->view->events.items[count->event].period;
	const struct amount amount = { count->samples,
				       count->weight ? count->weight : count->samples * period };
	const struct known_frame *frame = &reading->frames.items[count->frame - 1];
	struct location *location = reading->stack.items[0];

	location->samples += count->samples;
	tally_sample(reading, &event->tallies[reading->choice->side], amount, frame);
	if (profile->wants_only_places) {
		if (location->held_event != event)
			pass_held(reading, location);
		location->held_event = event;
		amount_add(&location->held, amount);
	} else if (profile->take) {
		profile->take(profile->report,
			      &(struct sample){
				      .side = reading->choice->side,
				      .event = event,
				      .thread = &reading->threads.items[count->thread - 1].thread,
				      .cpu = count->cpu,
				      .amount = amount,
				      .stack = reading->stack.items,
				      .depth = reading->stack.count });
	}
}

static void pass_region(struct store_reading *reading, const struct store_region *region)
{
	struct profile *profile = reading->profile;
	const struct sample sample = { .side = reading->choice->side,
				       .event = reading->recording->events.items[region->event],
				       .region = pool_text(region->name),
				       .amount = { region->entries, region->count } };

	profile->has_regions = true;
	if (sample.event && profile->take_region)
		profile->take_region(profile->report, &sample);
}

static const char *name_or_unknown(const char *name)
{
	return pool_text(*name ? name : UNKNOWN_NAME);
}

static void enter_window(struct store_reading *reading)
{
	reading->window = reading->view->window;
	reading->frames.count = reading->threads.count = 0;
	VECTOR_EACH(stored, reading->view->threads) {
		struct known_thread *known = VECTOR_ADD(&pool, reading->threads);

		known->thread = (struct store_thread){ stored->pid, stored->tid,
						       name_or_unknown(stored->process),
						       name_or_unknown(stored->name),
						       name_or_unknown(stored->cgroup) };
		known->wanted = filter_passes_thread(&reading->profile->filter, &known->thread);
	}
}

static void add_frame(struct store_reading *reading, const struct store_frame *frame)
{
	struct known_frame known = { .is_unattributed = !frame->image };

	/* Markers are at address 0, which spares looking up the image of every other root. */
	if (frame->caller)
		known.is_truncated = reading->frames.items[frame->caller - 1].is_truncated;
	else if (!frame->address && frame->image)
		known.is_truncated =
			image_of(reading, frame->image)->image->kind == STORE_IMAGE_TRUNCATED;
	*VECTOR_ADD(&pool, reading->frames) = known;
}

static void take_batch(struct store_reading *reading)
{
	const struct store_view *view = reading->view;

	if (view->window != reading->window)
		enter_window(reading);
	VECTOR_EXPECT(&pool, reading->frames, view->frames.count - reading->frames.count);
	VECTOR_EXPECT(&pool, reading->threads, 0);
	while (reading->frames.count < view->frames.count)
		add_frame(reading, &view->frames.items[reading->frames.count]);
	recording_add_batch(reading->recording, reading->choice->side, &view->batch);
	VECTOR_EACH(count, view->counts)
		pass_count(reading, count);
	VECTOR_EACH(region, view->regions)
		pass_region(reading, region);
}

/* One that has no batch in the range of time may be left out, with its events and notes. */
static void take_recording(struct store_reading *reading, bool even_if_empty)
{
	struct profile *profile = reading->profile;
	const struct store_recording *stored = &reading->view->recording;
	const struct filter *filter = &profile->filter;
	const bool whole = filter->whole_baseline && reading->choice->side == SIDE_BASELINE;
	const struct store_range range = {
		whole ? INT64_MIN : time_bound_in_recording(filter->since, stored->started),
		whole ? INT64_MAX : time_bound_in_recording(filter->until, stored->started),
		!profile->take && !profile->take_region,
	};
	bool has_batch = store_next_batch(reading->reader, &range);

	if (!has_batch && !even_if_empty)
		return;

	/* A store may be named twice, by different paths; its samples count once. */
	const uint64_t key[] = { reading->choice->side, (uint64_t)stored->id,
				 (uintptr_t)reading->file };
	bool added;

	reading->recording = OBTAIN(struct shown_recording, &profile->recordings_read, key, &added);
	if (!added)
		return;
	reading->recording->store = reading->choice->store;
	profile_add_recording(profile, reading->choice->side, reading->recording, reading->view);
	if (reading->choice->side == SIDE_CURRENT)
		metrics_add(profile, reading->view);
	for (; has_batch; has_batch = store_next_batch(reading->reader, &range))
		take_batch(reading);
}

static void take_recordings(struct store_reading *reading, int64_t chosen, bool even_if_empty)
{
	store_choose_recordings(reading->reader, chosen);
	while ((reading->view = store_next_recording(reading->reader)))
		take_recording(reading, even_if_empty);
}

static void protect(const char *file)
{
	static const char *const endings[] = { "", "-wal", "-shm", "-journal" };

	for (size_t i = 0; file && i < LENGTH(endings); i++)
		output_file_protect(pool_format("%s%s", file, endings[i]));
}

bool read_store(struct profile *profile, const struct store_choice *choice, bool copy)
{
	struct store_reader *reader = store_reader_open(choice->store, copy);
	struct store_reading reading = { .profile = profile, .choice = choice, .reader = reader };
	bool by_time =
		choice->recording == STORE_ALL_RECORDINGS && filter_has_times(&profile->filter);

	reading.file = pool_text(store_reader_file(reader));
	protect(reading.file);
	take_recordings(&reading, choice->recording, !by_time);

	/* An empty report still needs a heading. */
	if (by_time && !reading.recording)
		take_recordings(&reading, STORE_NEWEST_RECORDING, true);
	VECTOR_EACH(location, profile->places.locations.values)
		pass_held(&reading, *location);
	progress_clear();

	const char *error = pool_text(store_reader_error(reader));
	bool disturbed = store_reader_disturbed(reader);

	store_reader_close(reader);
	if (disturbed)
		return false;
	if (error)
		cli_fail(CLI_TROUBLE, "%s", error);
	if (!reading.recording && choice->recording > 0)
		cli_fail(CLI_NO, "%s has no recording %" PRId64 "; --list shows those that it has",
			 choice->store, choice->recording);
	if (!reading.recording)
		cli_fail(CLI_TROUBLE, "%s holds no recording", choice->store);
	return true;
}

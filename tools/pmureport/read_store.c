#include "read_store.h"

#include <inttypes.h>
#include <string.h>

#include "cli.h"
#include "names.h"
#include "progress.h"
#include "store/reader.h"

struct known_thread {
	struct store_thread thread;
	bool wanted;
};

struct known_image {
	struct image *image;
	bool wanted;
};

struct known_symbol {
	const struct function *function;
	struct location *location; /* The last one found in it. */
};

struct store_reading {
	struct profile *profile;
	const struct store_choice *choice;
	struct store_reader *reader;
	const struct store_view *view;
	struct recording *recording;
	struct map images; /* These two hold what was read, by id in the store. */
	struct map symbols;

	int64_t window;
	VECTOR(struct known_thread) threads;
	VECTOR(struct location *) locations; /* By frame; NULL until a sample needs it. */
	VECTOR(struct location *) stack;
};

static const struct known_image *image_of(struct store_reading *reading, uint32_t id)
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

static struct location *locate(struct store_reading *reading, const struct store_frame *frame)
{
	struct places *places = &reading->profile->places;

	if (!frame->symbol || places->detail == DETAIL_IMAGE)
		return places_location(places, image_of(reading, frame->image)->image, NULL,
				       frame->address);

	struct known_symbol *known =
		OBTAIN(struct known_symbol, &reading->symbols, frame->symbol, NULL);

	if (known->location &&
	    (places->detail != DETAIL_LINE || known->location->address == frame->address))
		return known->location;

	struct image *image = image_of(reading, frame->image)->image;

	if (!known->function) {
		struct store_symbol symbol = store_read_symbol(reading->reader, frame->symbol);

		known->function = places_function(places, image, symbol.name, symbol.start);
	}
	known->location = places_location(places, image, known->function, frame->address);
	return known->location;
}

static void unwind(struct store_reading *reading, uint32_t number)
{
	reading->stack.count = 0;
	do {
		const struct store_frame *frame = &reading->view->frames.items[number - 1];
		struct location **location = &reading->locations.items[number - 1];

		if (!*location)
			*location = locate(reading, frame);
		*VECTOR_ADD(&pool, reading->stack) = *location;
		number = frame->caller;
	} while (number && reading->profile->wants_stacks);
}

static void pass_count(struct store_reading *reading, const struct store_count *count)
{
	struct profile *profile = reading->profile;
	struct event *event = reading->recording->events.items[count->event];
	const struct known_thread *thread = &reading->threads.items[count->thread - 1];
	uint32_t image = reading->view->frames.items[count->frame - 1].image;

	if (!event || !thread->wanted ||
	    (profile->filter.images.list.count && !image_of(reading, image)->wanted))
		return;
	unwind(reading, count->frame);

	uint64_t period = reading->view->events.items[count->event].period;
	struct tally *tally = &event->tallies[reading->choice->side];
	const struct sample sample = {
		.side = reading->choice->side,
		.event = event,
		.thread = &thread->thread,
		.cpu = count->cpu,
		.amount = { count->samples,
			    count->weight ? count->weight : count->samples * period },
		.stack = reading->stack.items,
		.depth = reading->stack.count,
	};

	sample.stack[0]->samples += count->samples;
	sample.stack[0]->image->samples += count->samples;
	amount_add(&tally->selected, sample.amount);
	tally->unattributed += image ? 0 : count->samples;
	profile->take(profile->report, &sample);
}

static const char *name_or_unknown(const char *name)
{
	return pool_text(*name ? name : UNKNOWN_NAME);
}

static void enter_window(struct store_reading *reading)
{
	reading->window = reading->view->window;
	reading->locations.count = reading->threads.count = 0;
	VECTOR_EACH(stored, reading->view->threads) {
		struct known_thread *known = VECTOR_ADD(&pool, reading->threads);

		known->thread = (struct store_thread){ stored->pid, stored->tid,
						       name_or_unknown(stored->process),
						       name_or_unknown(stored->name),
						       name_or_unknown(stored->cgroup) };
		known->wanted = filter_passes_thread(&reading->profile->filter, &known->thread);
	}
}

static void take_batch(struct store_reading *reading)
{
	const struct store_view *view = reading->view;

	if (view->window != reading->window)
		enter_window(reading);

	size_t added = view->frames.count - reading->locations.count;

	memset(VECTOR_EXTEND(&pool, reading->locations, added), 0, added * sizeof(void *));
	recording_add_batch(reading->recording, reading->choice->side, &view->batch);
	VECTOR_EACH(count, view->counts)
		pass_count(reading, count);
}

static void take_recording(struct store_reading *reading)
{
	struct profile *profile = reading->profile;
	const struct store_recording *stored = &reading->view->recording;
	const struct store_range range = {
		time_bound_in_recording(profile->filter.since, stored->started),
		time_bound_in_recording(profile->filter.until, stored->started),
		!profile->take,
	};

	/* A store may be named twice, by different paths; its samples count once. */
	const uint64_t key[] = { reading->choice->side, (uint64_t)stored->id,
				 (uintptr_t)pool_text(store_reader_file(reading->reader)) };
	bool added;

	reading->recording = OBTAIN(struct recording, &profile->recordings_read, key, &added);
	if (!added)
		return;
	reading->recording->store = reading->choice->store;
	profile_add_recording(profile, reading->choice->side, reading->recording, reading->view);
	while (store_next_batch(reading->reader, &range))
		take_batch(reading);
}

bool read_store(struct profile *profile, const struct store_choice *choice, bool copy)
{
	struct store_reader *reader = store_reader_open(choice->store, copy);
	struct store_reading reading = { .profile = profile, .choice = choice, .reader = reader };

	store_choose_recordings(reader, choice->recording);
	while ((reading.view = store_next_recording(reader)))
		take_recording(&reading);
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

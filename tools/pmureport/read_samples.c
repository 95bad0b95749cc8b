#include "read_samples.h"

#include <stdlib.h>

#include "heap.h"
#include "names.h"
#include "store/codec.h"

struct frame {
	struct store_frame stored;
	struct location *location; /* NULL until a sample needs it. */
};

struct window_thread {
	struct thread thread;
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

/* The arrays serve one window after another. */
struct reader {
	const struct reading *reading;
	int64_t since;
	int64_t until;
	bool begun;

	struct frame *frames; /* Frame N is at N - 1, and so for threads. */
	size_t frame_count;
	size_t frame_capacity;
	struct window_thread *threads;
	size_t thread_count;
	size_t thread_capacity;
	struct location **stack;
	size_t stack_capacity;
};

static struct image *read_image(const struct reading *reading, uint32_t id)
{
	sqlite3_stmt *row = query_start(
		reading->store,
		"SELECT kind, path, build_id, fingerprint FROM images WHERE id = ?1", id);

	if (!query_next(reading->store, row))
		query_damaged(reading->store, "an image is missing");

	const struct image image = { .kind = sqlite3_column_int(row, 0),
				     .path = query_text(row, 1),
				     .build_id = query_text(row, 2),
				     .kernel_release = reading->recording->kernel };

	return places_image(&reading->profile->places, &image, query_text(row, 3));
}

static const struct known_image *image_of(const struct reading *reading, uint32_t id)
{
	bool added;
	struct known_image *known =
		map_obtain(&reading->store->images, &id, sizeof(id), sizeof(*known), &added);

	if (added) {
		known->image =
			id ? read_image(reading, id) : places_no_image(&reading->profile->places);
		known->wanted = filter_passes_image(&reading->profile->filter, known->image);
	}
	return known;
}

static const struct function *read_function(const struct reading *reading,
					    const struct image *image, uint32_t id)
{
	sqlite3_stmt *row =
		query_start(reading->store, "SELECT name, start FROM symbols WHERE id = ?1", id);

	if (!query_next(reading->store, row))
		query_damaged(reading->store, "a symbol is missing");
	return places_function(&reading->profile->places, image, query_text(row, 0),
			       query_number(row, 1));
}

static struct location *locate(const struct reading *reading, const struct store_frame *frame)
{
	struct places *places = &reading->profile->places;

	if (!frame->symbol || places->detail == DETAIL_IMAGE)
		return places_location(places, image_of(reading, frame->image)->image, NULL,
				       frame->address);

	struct known_symbol *known = map_obtain(&reading->store->symbols, &frame->symbol,
						sizeof(frame->symbol), sizeof(*known), NULL);

	if (known->location &&
	    (places->detail != DETAIL_LINE || known->location->address == frame->address))
		return known->location;

	struct image *image = image_of(reading, frame->image)->image;

	if (!known->function)
		known->function = read_function(reading, image, frame->symbol);
	known->location = places_location(places, image, known->function, frame->address);
	return known->location;
}

static size_t unwind(struct reader *reader, uint32_t number)
{
	size_t depth = 0;

	do {
		struct frame *frame = &reader->frames[number - 1];

		reader->stack =
			cli_grow(reader->stack, &reader->stack_capacity, depth, sizeof(void *));
		if (!frame->location)
			frame->location = locate(reader->reading, &frame->stored);
		reader->stack[depth++] = frame->location;
		number = frame->stored.caller;
	} while (number && reader->reading->profile->wants_stacks);
	return depth;
}

static void pass_count(struct reader *reader, const struct store_count *count)
{
	const struct reading *reading = reader->reading;
	struct profile *profile = reading->profile;

	if (count->event >= reading->recording->events.count ||
	    count->thread - 1 >= reader->thread_count || count->frame - 1 >= reader->frame_count)
		query_damaged(reading->store, "a sample's event or thread is missing");

	struct event *event = reading->recording->events.items[count->event];
	const struct window_thread *thread = &reader->threads[count->thread - 1];
	uint32_t image = reader->frames[count->frame - 1].stored.image;

	if (!event || !thread->wanted ||
	    (profile->filter.images.count && !image_of(reading, image)->wanted))
		return;

	uint64_t period = *(uint64_t *)reading->periods.items[count->event];
	struct tally *tally = &event->tallies[reading->side];
	struct sample sample = {
		.side = reading->side,
		.event = event,
		.thread = &thread->thread,
		.cpu = count->cpu,
		.amount = { count->samples, count->weight
						    ? count->weight
						    : count->samples * (period ? period : 1) },
		.depth = unwind(reader, count->frame),
	};

	sample.stack = reader->stack;
	sample.stack[0]->samples += count->samples;
	sample.stack[0]->image->samples += count->samples;
	amount_add(&tally->selected, sample.amount);
	tally->unattributed += image ? 0 : count->samples;
	profile->take(profile->report, &sample);
}

static struct store_cursor cursor_on(sqlite3_stmt *row, int column)
{
	const uint8_t *bytes = sqlite3_column_blob(row, column);

	return (struct store_cursor){ bytes, (size_t)sqlite3_column_bytes(row, column), false };
}

static void read_frames(struct reader *reader, struct store_cursor cursor)
{
	struct frame frame = { 0 };

	while (store_next_frame(&cursor, (uint32_t)reader->frame_count + 1, &frame.stored)) {
		reader->frames = cli_grow(reader->frames, &reader->frame_capacity,
					  reader->frame_count, sizeof(frame));
		reader->frames[reader->frame_count++] = frame;
	}
	if (cursor.damaged)
		query_damaged(reader->reading->store, "a batch's frames are damaged");
}

static void read_counts(struct reader *reader, struct store_cursor cursor)
{
	struct store_count count;

	while (store_next_count(&cursor, (uint32_t)reader->frame_count, &count))
		pass_count(reader, &count);
	if (cursor.damaged)
		query_damaged(reader->reading->store, "a batch's counts are damaged");
}

static const char *name_or_unknown(const char *name)
{
	return *name ? name : pool_text(UNKNOWN_NAME);
}

static void read_threads(struct reader *reader, int64_t window)
{
	const struct reading *reading = reader->reading;
	sqlite3_stmt *row = query_start(reading->store,
					"SELECT number, process, name, pid, tid FROM threads"
					" WHERE window_id = ?1 ORDER BY number",
					window);

	for (reader->thread_count = 0; query_next(reading->store, row); reader->thread_count++) {
		const struct thread thread = { name_or_unknown(query_text(row, 1)),
					       name_or_unknown(query_text(row, 2)),
					       sqlite3_column_int(row, 3),
					       sqlite3_column_int(row, 4) };

		if (query_number(row, 0) != reader->thread_count + 1)
			query_damaged(reading->store, "a thread is missing");
		reader->threads = cli_grow(reader->threads, &reader->thread_capacity,
					   reader->thread_count, sizeof(*reader->threads));
		reader->threads[reader->thread_count] = (struct window_thread){
			thread, filter_passes_thread(&reading->profile->filter, &thread)
		};
	}
}

static void read_tallies(const struct reading *reading, int64_t batch)
{
	const struct list *events = &reading->recording->events;
	sqlite3_stmt *row =
		query_start(reading->store,
			    "SELECT event, received, throttled, time_enabled, time_running"
			    " FROM tallies WHERE batch = ?1",
			    batch);

	while (query_next(reading->store, row)) {
		uint64_t number = query_number(row, 0);
		struct event *event = number < events->count ? events->items[number] : NULL;

		if (!event)
			continue;

		struct tally *tally = &event->tallies[reading->side];

		reading->recording->received += query_number(row, 1);
		tally->received += query_number(row, 1);
		tally->throttled += query_number(row, 2);
		tally->time_enabled += query_number(row, 3);
		tally->time_running += query_number(row, 4);
	}
}

/* A batch goes by its middle, so that ranges which adjoin share none and miss none. */
static bool take_batch(struct reader *reader, int64_t started, int64_t ended)
{
	struct recording *recording = reader->reading->recording;
	int64_t middle = started / 2 + ended / 2;

	if (middle < reader->since || middle >= reader->until)
		return false;
	if (!reader->begun || started < recording->started)
		recording->started = started;
	if (!reader->begun || ended > recording->ended)
		recording->ended = ended;
	reader->begun = true;
	return true;
}

static void read_window(struct reader *reader, int64_t window)
{
	const struct reading *reading = reader->reading;
	bool samples = reading->profile->take;
	sqlite3_stmt *row =
		query_start(reading->store,
			    "SELECT id, started, ended, lost, frames, counts FROM batches"
			    " WHERE window_id = ?1 ORDER BY id",
			    window);

	if (samples)
		read_threads(reader, window);
	for (reader->frame_count = 0; query_next(reading->store, row);) {
		/* Later batches build on the frames of one that is out of range. */
		if (samples)
			read_frames(reader, cursor_on(row, 4));
		if (!take_batch(reader, sqlite3_column_int64(row, 1), sqlite3_column_int64(row, 2)))
			continue;
		reading->recording->lost += query_number(row, 3);
		read_tallies(reading, sqlite3_column_int64(row, 0));
		if (samples)
			read_counts(reader, cursor_on(row, 5));
	}
}

static bool window_is_in_range(const struct reader *reader, int64_t window)
{
	struct open_store *store = reader->reading->store;

	if (reader->since == INT64_MIN && reader->until == INT64_MAX)
		return true;

	sqlite3_stmt *row = query_start(
		store, "SELECT min(started), max(ended) FROM batches WHERE window_id = ?1", window);

	return query_next(store, row) && sqlite3_column_int64(row, 0) <= reader->until &&
	       sqlite3_column_int64(row, 1) >= reader->since;
}

void read_samples(const struct reading *reading)
{
	const struct filter *filter = &reading->profile->filter;
	struct reader reader = {
		.reading = reading,
		.since = moment_in_recording(filter->since, reading->recording->started),
		.until = moment_in_recording(filter->until, reading->recording->started),
	};
	sqlite3_stmt *row = query_start(reading->store,
					"SELECT id FROM windows WHERE recording = ?1 ORDER BY id",
					reading->recording->id);

	while (query_next(reading->store, row))
		if (window_is_in_range(&reader, sqlite3_column_int64(row, 0)))
			read_window(&reader, sqlite3_column_int64(row, 0));
	free(reader.frames);
	free(reader.threads);
	free(reader.stack);
}

/*
 * SQLite has no checksums, and reads a zeroed sector as rows of NULLs, or as no rows. So each row
 * is checked, and so is all that one table says of another.
 */
#include "reader.h"

#include <string.h>

#include "heap.h"
#include "snapshot.h"

struct window_list {
	VECTOR(int64_t) ids;
};

struct store_reader {
	struct snapshot snapshot;
	struct store_connection *connection;
	struct arena arena;
	struct arena recording_texts;
	struct arena window_texts;
	struct map windows_by_recording;
	bool has_regions;

	struct store_view view;
	VECTOR(struct store_tally) tallies;
	sqlite3_stmt *recordings;
	sqlite3_stmt *symbols; /* At the last that was read; or NULL. */
	sqlite3_stmt *batches; /* Those of the current window; NULL between windows. */
	struct window_list windows_left;
	int64_t last_batch; /* 0 at the start, and after a window that was passed over. */
	int64_t last_ended;
};

#define QUERY(reader, sql, parameter) \
	store_query((reader)->connection, sql, VALUES(NUMBER(parameter)))

static bool require(struct store_reader *reader, bool holds, const char *problem)
{
	if (!holds)
		store_fail_damaged(reader->connection, problem);
	return !reader->connection->error;
}

static bool next_row(struct store_reader *reader, sqlite3_stmt *query)
{
	/* In every table, the second column is one that SQLite does not supply itself. */
	return store_step(reader->connection, query) &&
	       require(reader, sqlite3_column_type(query, 1) != SQLITE_NULL, "a row is blank");
}

/* Columns are only ever added at the end; one that the store's format lacks is 0 or empty. */
static uint64_t number(sqlite3_stmt *row, int column)
{
	return column < sqlite3_data_count(row) ? (uint64_t)sqlite3_column_int64(row, column) : 0;
}

/* Without an @arena to copy it to, it lasts only as long as the row. */
static const char *text(struct store_reader *reader, struct arena *arena, sqlite3_stmt *row,
			int column)
{
	const char *found = column < sqlite3_data_count(row)
				    ? (const char *)sqlite3_column_text(row, column)
				    : NULL;

	if (!found || !*found) {
		require(reader, !found || !sqlite3_column_bytes(row, column), "a name is blank");
		return "";
	}

	size_t length = strlen(found);

	require(reader, length == (size_t)sqlite3_column_bytes(row, column), "a name is cut short");
	return arena ? memcpy(arena_zeroed(arena, length + 1), found, length) : found;
}

struct store_reader *store_reader_open(const char *path, bool copy)
{
	struct store_reader *reader = heap_zeroed(1, sizeof(*reader));

	snapshot_open(&reader->snapshot, path, copy);
	reader->connection = &reader->snapshot.connection;
	for (sqlite3_stmt *row = QUERY(reader, "SELECT * FROM windows ORDER BY id", 0);
	     next_row(reader, row);) {
		uint64_t recording = number(row, 1);
		struct window_list *list =
			map_obtain(&reader->arena, &reader->windows_by_recording, &recording,
				   sizeof(recording), sizeof(*list), NULL);

		require(reader, recording, "a window is blank");
		*VECTOR_ADD(&reader->arena, list->ids) = sqlite3_column_int64(row, 0);
	}
	reader->has_regions = reader->snapshot.format >= 2 &&
			      store_number(reader->connection, "SELECT 1 FROM regions", NULL);
	return reader;
}

void store_reader_close(struct store_reader *reader)
{
	snapshot_close(&reader->snapshot);
	arena_clear(&reader->arena);
	arena_clear(&reader->recording_texts);
	arena_clear(&reader->window_texts);
	free(reader);
}

const char *store_reader_error(const struct store_reader *reader)
{
	return reader->connection->error;
}

bool store_reader_disturbed(const struct store_reader *reader)
{
	return snapshot_disturbed(&reader->snapshot);
}

const char *store_reader_file(const struct store_reader *reader)
{
	return reader->snapshot.real_path;
}

void store_reader_save(struct store_reader *reader, const char *path)
{
	snapshot_save(&reader->snapshot, path);
}

void store_choose_recordings(struct store_reader *reader, int64_t recording)
{
	reader->recordings =
		QUERY(reader,
		      recording == STORE_ALL_RECORDINGS ? "SELECT * FROM recordings ORDER BY id"
		      : recording == STORE_NEWEST_RECORDING
			      ? "SELECT * FROM recordings ORDER BY id DESC LIMIT 1"
			      : "SELECT * FROM recordings WHERE id = ?",
		      recording);
}

static void read_events(struct store_reader *reader)
{
	struct store_view *view = &reader->view;
	struct arena *texts = &reader->recording_texts;
	sqlite3_stmt *row =
		QUERY(reader, "SELECT * FROM events WHERE recording = ? ORDER BY number",
		      view->recording.id);

	for (view->events.count = 0; next_row(reader, row);) {
		require(reader, number(row, 1) == view->events.count, "an event is missing");
		*VECTOR_ADD(&reader->arena, view->events) = (struct store_event){
			.name = text(reader, texts, row, 2),
			.unit = text(reader, texts, row, 3),
			.period = number(row, 4),
			.frequency = number(row, 5),
			.kernel = number(row, 6),
			.user = number(row, 7),
			.run = (uint32_t)number(row, 8),
			.perf_type = (uint32_t)number(row, 9),
			.perf_config = number(row, 10),
		};
	}
	require(reader, view->events.count, "an event is missing");

	view->metrics.count = 0;
	if (view->recording.format < 2)
		return;
	row = QUERY(reader, "SELECT * FROM metrics WHERE recording = ? ORDER BY number",
		    view->recording.id);
	while (next_row(reader, row))
		*VECTOR_ADD(&reader->arena, view->metrics) =
			(struct store_metric){ text(reader, texts, row, 2),
					       text(reader, texts, row, 3),
					       text(reader, texts, row, 4) };
}

const struct store_view *store_next_recording(struct store_reader *reader)
{
	struct store_recording *recording = &reader->view.recording;
	struct arena *texts = &reader->recording_texts;
	sqlite3_stmt *row = reader->recordings;

	if (!next_row(reader, row))
		return NULL;
	arena_clear(texts);
	*recording = (struct store_recording){
		.id = sqlite3_column_int64(row, 0),
		.started = sqlite3_column_int64(row, 1),
		.ended = sqlite3_column_int64(row, 2),
		.finished = number(row, 3),
		.dropped_windows = number(row, 4),
		.cpu = text(reader, texts, row, 5),
		.host = text(reader, texts, row, 6),
		.kernel = text(reader, texts, row, 7),
		.machine = text(reader, texts, row, 8),
		.target = text(reader, texts, row, 9),
		.call_graph = number(row, 10),
		.note = text(reader, texts, row, 11),
		.format = reader->snapshot.format >= 2 ? (unsigned)number(row, 12) : 1,
	};
	read_events(reader);

	const struct window_list *windows =
		map_find(&reader->windows_by_recording, &recording->id, sizeof(recording->id));

	reader->windows_left = windows ? *windows : (struct window_list){ 0 };
	reader->batches = NULL;
	reader->last_batch = 0;
	reader->last_ended = recording->dropped_windows ? recording->ended : recording->started;
	return reader->connection->error ? NULL : &reader->view;
}

static void read_threads(struct store_reader *reader)
{
	struct store_view *view = &reader->view;
	struct arena *texts = &reader->window_texts;
	sqlite3_stmt *row = QUERY(
		reader, "SELECT * FROM threads WHERE window_id = ? ORDER BY number", view->window);

	while (next_row(reader, row) &&
	       require(reader, number(row, 1) == view->threads.count + 1, "a thread is missing"))
		*VECTOR_ADD(&reader->arena, view->threads) = (struct store_thread){
			sqlite3_column_int(row, 2),  sqlite3_column_int(row, 3),
			text(reader, texts, row, 4), text(reader, texts, row, 5),
			text(reader, texts, row, 6),
		};
}

static bool is_out_of_range(struct store_reader *reader, const struct store_range *range)
{
	return (range->since != INT64_MIN || range->until != INT64_MAX) &&
	       store_number(
		       reader->connection,
		       "SELECT min(started) > ? OR max(ended) < ? FROM batches WHERE window_id = ?",
		       VALUES(NUMBER(range->until), NUMBER(range->since),
			      NUMBER(reader->view.window)));
}

static bool next_window(struct store_reader *reader, const struct store_range *range)
{
	struct store_view *view = &reader->view;

	while (reader->windows_left.ids.count) {
		view->window = *reader->windows_left.ids.items++;
		reader->windows_left.ids.count--;
		if (is_out_of_range(reader, range)) {
			reader->last_batch = 0;
			reader->last_ended = view->recording.ended;
			continue;
		}
		arena_clear(&reader->window_texts);
		view->threads.count = view->frames.count = 0;
		if (!range->totals_only)
			read_threads(reader);
		reader->batches =
			QUERY(reader, "SELECT * FROM batches WHERE window_id = ? ORDER BY id",
			      view->window);
		return !reader->connection->error;
	}
	require(reader, reader->last_ended == view->recording.ended, "a batch is missing");
	return false;
}

static void read_frames(struct store_reader *reader, struct store_cursor cursor)
{
	struct store_view *view = &reader->view;
	struct store_frame frame;
	int blanks = 0;

	/* A blank row is the frame of unattributed samples, of which a window needs only one. */
	while (blanks < 4 && store_next_frame(&cursor, (uint32_t)view->frames.count + 1, &frame)) {
		*VECTOR_ADD(&reader->arena, view->frames) = frame;
		blanks = frame.image || frame.caller || frame.address ? 0 : blanks + 1;
	}
	require(reader, !cursor.damaged && blanks < 4, "a batch's frames are damaged");
}

static void read_tallies(struct store_reader *reader)
{
	struct store_view *view = &reader->view;
	sqlite3_stmt *row = QUERY(reader, "SELECT * FROM tallies WHERE batch = ? ORDER BY event",
				  reader->last_batch);

	for (reader->tallies.count = 0; next_row(reader, row);)
		*VECTOR_ADD(&reader->arena, reader->tallies) =
			(struct store_tally){ number(row, 2), number(row, 3), number(row, 4),
					      number(row, 5), number(row, 6) };
	require(reader, reader->tallies.count == view->events.count,
		"a batch's tallies are missing");
	view->batch.tallies = reader->tallies.items;
}

static void read_counts(struct store_reader *reader, struct store_cursor cursor)
{
	struct store_view *view = &reader->view;
	struct store_count count;
	uint64_t unseen = 0;

	VECTOR_EACH(tally, reader->tallies)
		unseen += tally->received;
	while (store_next_count(&cursor, (uint32_t)view->frames.count, &count) &&
	       require(reader,
		       count.event < view->events.count && count.thread - 1 < view->threads.count,
		       "a sample's event or thread is missing")) {
		*VECTOR_ADD(&reader->arena, view->counts) = count;
		unseen -= count.samples;
	}
	require(reader, !cursor.damaged && !unseen, "a batch's counts are damaged");
}

static void read_regions(struct store_reader *reader)
{
	struct store_view *view = &reader->view;
	sqlite3_stmt *row =
		QUERY(reader, "SELECT * FROM regions WHERE batch = ?", reader->last_batch);

	while (next_row(reader, row) &&
	       require(reader, number(row, 2) < view->events.count, "a region's event is missing"))
		*VECTOR_ADD(&reader->arena, view->regions) =
			(struct store_region){ text(reader, &reader->window_texts, row, 1),
					       (uint32_t)number(row, 2), number(row, 3),
					       number(row, 4) };
}

/* False if it is out of range. */
static bool read_batch(struct store_reader *reader, const struct store_range *range)
{
	struct store_view *view = &reader->view;
	sqlite3_stmt *row = reader->batches;
	int64_t id = sqlite3_column_int64(row, 0);

	require(reader, !reader->last_batch || id - 1 == reader->last_batch, "a batch is missing");
	view->batch = (struct store_batch){ sqlite3_column_int64(row, 2),
					    sqlite3_column_int64(row, 3), number(row, 4), NULL };
	view->counts.count = view->regions.count = 0;
	reader->last_batch = id;
	reader->last_ended = view->batch.ended;

	/* Later batches build on the frames of one that is out of range. */
	if (!range->totals_only)
		read_frames(reader, store_column_cursor(row, 5));

	int64_t middle = view->batch.started / 2 + view->batch.ended / 2;

	if (middle < range->since || middle >= range->until)
		return false;
	read_tallies(reader);
	if (!range->totals_only)
		read_counts(reader, store_column_cursor(row, 6));
	if (reader->has_regions)
		read_regions(reader);
	return !reader->connection->error;
}

const struct store_view *store_next_batch(struct store_reader *reader,
					  const struct store_range *range)
{
	while (reader->batches || next_window(reader, range)) {
		if (!next_row(reader, reader->batches))
			reader->batches = NULL;
		else if (read_batch(reader, range))
			return &reader->view;
	}
	return NULL;
}

struct store_image store_read_image(struct store_reader *reader, uint32_t id)
{
	sqlite3_stmt *row = QUERY(reader, "SELECT * FROM images WHERE id = ?", id);

	if (!require(reader, next_row(reader, row), "an image is missing"))
		return (struct store_image){ STORE_IMAGE_ANONYMOUS, "", "", "", "" };
	return (struct store_image){ (enum store_image_kind)number(row, 1),
				     text(reader, NULL, row, 2), text(reader, NULL, row, 3),
				     text(reader, NULL, row, 4), text(reader, NULL, row, 6) };
}

/* Ids are given out as samples come, so the next row is mostly the one that is wanted. */
struct store_symbol store_read_symbol(struct store_reader *reader, uint32_t id)
{
	sqlite3_stmt *row = reader->symbols;

	if (!row || id - 1 != number(row, 0))
		row = reader->symbols =
			QUERY(reader, "SELECT * FROM symbols WHERE id >= ? ORDER BY id", id);
	if (!require(reader, next_row(reader, row) && number(row, 0) == id, "a symbol is missing"))
		return (struct store_symbol){ .name = "" };
	return (struct store_symbol){ number(row, 2), number(row, 3), text(reader, NULL, row, 4) };
}

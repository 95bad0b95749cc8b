#include "writer.h"

#include <stdlib.h>

#include "connection.h"
#include "heap.h"

struct store_writer {
	struct store_connection connection;
	int64_t recording;
	int64_t window;
	uint32_t event_count;
	uint32_t thread_count;
	uint32_t frame_count;
	struct store_blob frames;
	struct store_blob counts;
};

#define RUN(writer, ...) STORE_RUN(&(writer)->connection, __VA_ARGS__)

struct store_writer *store_writer_open(const char *directory)
{
	struct store_writer *writer = heap_zeroed(1, sizeof(*writer));

	store_connect(&writer->connection, directory);
	return writer;
}

const char *store_writer_error(const struct store_writer *writer)
{
	return writer->connection.error;
}

void store_writer_close(struct store_writer *writer)
{
	store_disconnect(&writer->connection);
	free(writer->frames.bytes);
	free(writer->counts.bytes);
	free(writer);
}

static int64_t last_id(const struct store_writer *writer)
{
	return writer->connection.error ? 0 : sqlite3_last_insert_rowid(writer->connection.db);
}

void store_begin_recording(struct store_writer *writer, const struct store_recording *recording)
{
	RUN(writer,
	    "INSERT INTO recordings (started, ended, cpu, host, kernel, machine, target,"
	    " call_graph, note) VALUES (?1, ?1, ?, ?, ?, ?, ?, ?, ?)",
	    NUMBER(recording->started), TEXT(recording->cpu), TEXT(recording->host),
	    TEXT(recording->kernel), TEXT(recording->machine), TEXT(recording->target),
	    NUMBER(recording->call_graph), TEXT(recording->note));
	writer->recording = last_id(writer);
	writer->event_count = 0;
}

void store_add_event(struct store_writer *writer, const struct store_event *event)
{
	RUN(writer, "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
	    NUMBER(writer->recording), NUMBER(writer->event_count), TEXT(event->name),
	    TEXT(event->unit), NUMBER(event->period), NUMBER(event->frequency),
	    NUMBER(event->kernel), NUMBER(event->user), NUMBER(event->run),
	    NUMBER(event->perf_type), NUMBER(event->perf_config));
	writer->event_count++;
}

void store_begin_window(struct store_writer *writer)
{
	RUN(writer, "INSERT INTO windows (recording) VALUES (?)", NUMBER(writer->recording));
	writer->window = last_id(writer);
	writer->thread_count = 0;
	writer->frame_count = 0;
}

uint32_t store_add_image(struct store_writer *writer, const struct store_image *image)
{
	return (uint32_t)RUN(
		writer,
		"INSERT INTO images VALUES (NULL, ?, ?, ?, ?, ?)"
		" ON CONFLICT DO UPDATE SET last_window = excluded.last_window RETURNING id",
		NUMBER(image->kind), TEXT(image->path), TEXT(image->build_id),
		TEXT(image->fingerprint), NUMBER(writer->window));
}

uint32_t store_add_symbol(struct store_writer *writer, uint32_t image, uint64_t start,
			  uint64_t size, const char *name)
{
	const struct store_value row[] = { NUMBER(image), NUMBER(start), NUMBER(size), TEXT(name) };
	int64_t id = store_run(
		&writer->connection,
		"SELECT id FROM symbols WHERE image = ? AND start = ? AND size = ? AND name = ?",
		row);

	if (id)
		return (uint32_t)id;
	store_run(&writer->connection, "INSERT INTO symbols VALUES (NULL, ?, ?, ?, ?)", row);
	return (uint32_t)last_id(writer);
}

uint32_t store_add_thread(struct store_writer *writer, const struct store_thread *thread)
{
	writer->thread_count++;
	RUN(writer, "INSERT INTO threads VALUES (?, ?, ?, ?, ?, ?)", NUMBER(writer->window),
	    NUMBER(writer->thread_count), NUMBER(thread->pid), NUMBER(thread->tid),
	    TEXT(thread->process), TEXT(thread->name));
	return writer->thread_count;
}

uint32_t store_add_frame(struct store_writer *writer, const struct store_frame *frame)
{
	store_put_frame(&writer->frames, ++writer->frame_count, frame);
	return writer->frame_count;
}

void store_add_count(struct store_writer *writer, const struct store_count *count)
{
	store_put_count(&writer->counts, count);
}

static void add_batch(struct store_writer *writer, const struct store_batch *batch)
{
	RUN(writer, "INSERT INTO batches VALUES (NULL, ?, ?, ?, ?, ?, ?)", NUMBER(writer->window),
	    NUMBER(batch->started), NUMBER(batch->ended), NUMBER(batch->lost),
	    BLOB(writer->frames.bytes, writer->frames.size),
	    BLOB(writer->counts.bytes, writer->counts.size));
	writer->frames.size = 0;
	writer->counts.size = 0;

	int64_t id = last_id(writer);

	for (uint32_t event = 0; event < writer->event_count; event++) {
		const struct store_tally *tally = &batch->tallies[event];

		RUN(writer, "INSERT INTO tallies VALUES (?, ?, ?, ?, ?, ?, ?)", NUMBER(id),
		    NUMBER(event), NUMBER(tally->received), NUMBER(tally->unattributed),
		    NUMBER(tally->throttled), NUMBER(tally->time_enabled),
		    NUMBER(tally->time_running));
	}
	RUN(writer, "UPDATE recordings SET ended = ? WHERE id = ?", NUMBER(batch->ended),
	    NUMBER(writer->recording));
}

void store_commit(struct store_writer *writer, const struct store_batch *batch)
{
	if (batch)
		add_batch(writer, batch);
	store_end_transaction(&writer->connection);
}

void store_finish_recording(struct store_writer *writer)
{
	RUN(writer, "UPDATE recordings SET finished = 1 WHERE id = ?", NUMBER(writer->recording));
	store_end_transaction(&writer->connection);
}

uint64_t store_size(struct store_writer *writer)
{
	return (uint64_t)store_run(&writer->connection,
				   "SELECT (page_count - freelist_count) * page_size FROM"
				   " pragma_page_count, pragma_freelist_count, pragma_page_size",
				   NULL);
}

static bool drop_oldest_window(struct store_writer *writer)
{
	static const char *const steps[] = {
		("UPDATE recordings SET dropped_windows = dropped_windows + 1"
		 " WHERE id = (SELECT recording FROM windows WHERE id = ?)"),
		"DELETE FROM tallies WHERE batch IN (SELECT id FROM batches WHERE window_id = ?)",
		"DELETE FROM batches WHERE window_id = ?",
		"DELETE FROM threads WHERE window_id = ?",
		"DELETE FROM windows WHERE id = ?",
		"DELETE FROM symbols WHERE image IN (SELECT id FROM images WHERE last_window <= ?)",
		"DELETE FROM images WHERE last_window <= ?",
		("DELETE FROM recordings"
		 " WHERE id < (SELECT recording FROM windows WHERE id > ? ORDER BY id LIMIT 1)"),
		"DELETE FROM events WHERE recording < (SELECT min(id) FROM recordings)",
	};
	int64_t oldest =
		RUN(writer, "SELECT min(id) FROM windows WHERE id < ?", NUMBER(writer->window));

	for (size_t i = 0; oldest && i < sizeof(steps) / sizeof(*steps); i++)
		RUN(writer, steps[i], NUMBER(oldest));
	return oldest;
}

uint64_t store_trim(struct store_writer *writer, uint64_t bytes)
{
	bool dropped = false;

	while (store_size(writer) > bytes && drop_oldest_window(writer))
		dropped = true;
	if (dropped)
		store_execute(&writer->connection, "PRAGMA incremental_vacuum");

	uint64_t size = store_size(writer);

	store_end_transaction(&writer->connection);
	return size;
}

#include "writer.h"

#include <stdlib.h>
#include <string.h>

#include "heap.h"
#include "schema.h"
#include "trim.h"
#include "waiting_rows.h"

enum { SYMBOL_COLUMNS = 6, THREAD_COLUMNS = 7 };

struct store_writer {
	struct write_access access;
	int64_t recording;
	int64_t window;
	uint32_t event_count;
	uint32_t metric_count;
	uint32_t thread_count;
	uint32_t frame_count;
	struct map new_files; /* Images that were first added in this window, and only once. */
	int64_t last_symbol;
	struct waiting_rows symbols;
	struct waiting_rows threads;
	struct store_blob frames;
	struct store_blob counts;
};

#define RUN(writer, sql, ...) write_access_run(&(writer)->access, sql, VALUES(__VA_ARGS__))

struct store_writer *store_writer_open(const char *directory, uint64_t bytes)
{
	struct store_writer *writer = heap_zeroed(1, sizeof(*writer));

	writer->symbols = (struct waiting_rows){
		.access = &writer->access,
		.insert = "INSERT OR FAIL INTO symbols VALUES (?6, ?1, ?2, ?3, ?4, ?5)",
		.columns = SYMBOL_COLUMNS,
	};
	writer->threads = (struct waiting_rows){
		.access = &writer->access,
		.insert = "INSERT OR FAIL INTO threads VALUES (?, ?, ?, ?, ?, ?, ?)",
		.columns = THREAD_COLUMNS,
	};
	write_access_claim(&writer->access, directory);
	if (bytes)
		trim_on_full_disk(&writer->access, bytes);
	write_access_open(&writer->access, false);
	store_migrate(&writer->access.connection, writer->access.format);
	writer->access.format = STORE_FORMAT;
	return writer;
}

const char *store_writer_error(const struct store_writer *writer)
{
	return writer->access.connection.error;
}

void store_writer_close(struct store_writer *writer)
{
	waiting_rows_free(&writer->symbols);
	waiting_rows_free(&writer->threads);
	write_access_release(&writer->access);
	map_free(&writer->new_files);
	free(writer->frames.bytes.items);
	free(writer->counts.bytes.items);
	free(writer);
}

static int64_t last_id(const struct store_writer *writer)
{
	return store_writer_error(writer) ? 0
					  : sqlite3_last_insert_rowid(writer->access.connection.db);
}

void store_begin_recording(struct store_writer *writer, const struct store_recording *recording)
{
	RUN(writer,
	    "INSERT INTO recordings (started, ended, cpu, host, kernel, machine, target,"
	    " call_graph, note, format) VALUES (?1, ?1, ?, ?, ?, ?, ?, ?, ?, ?)",
	    NUMBER(recording->started), TEXT(recording->cpu), TEXT(recording->host),
	    TEXT(recording->kernel), TEXT(recording->machine), TEXT(recording->target),
	    NUMBER(recording->call_graph), TEXT(recording->note), NUMBER(STORE_FORMAT));
	writer->recording = last_id(writer);
	writer->event_count = writer->metric_count = 0;
}

void store_add_note(struct store_writer *writer, const char *note)
{
	RUN(writer,
	    "UPDATE recordings SET note = ltrim(rtrim(note, char(10)) || char(10) || ?, char(10))"
	    " WHERE id = ?",
	    TEXT(note), NUMBER(writer->recording));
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

void store_add_metric(struct store_writer *writer, const struct store_metric *metric)
{
	RUN(writer, "INSERT INTO metrics VALUES (?, ?, ?, ?, ?)", NUMBER(writer->recording),
	    NUMBER(writer->metric_count), TEXT(metric->name), TEXT(metric->unit),
	    TEXT(metric->formula));
	writer->metric_count++;
}

void store_begin_window(struct store_writer *writer)
{
	waiting_rows_insert(&writer->symbols);
	writer->last_symbol =
		write_access_run(&writer->access, "SELECT max(id) FROM symbols", NULL);
	RUN(writer, "INSERT INTO windows (recording) VALUES (?)", NUMBER(writer->recording));
	writer->window = last_id(writer);
	writer->thread_count = 0;
	writer->frame_count = 0;
	map_free(&writer->new_files);
}

/* "OR FAIL" spares SQLite a journal for each statement; a failure ends the transaction anyway. */
uint32_t store_add_image(struct store_writer *writer, const struct store_image *image)
{
	const struct store_value row[] = { NUMBER(image->kind),	   TEXT(image->path),
					   TEXT(image->build_id),  TEXT(image->fingerprint),
					   NUMBER(writer->window), TEXT(image->file) };
	uint32_t id = (uint32_t)write_access_run(
		&writer->access,
		"SELECT id FROM images WHERE kind = ? AND path = ? AND build_id = ? AND fingerprint = ?",
		row);

	if (id) {
		waiting_rows_insert(&writer->symbols);
		RUN(writer, "UPDATE OR FAIL images SET last_window = ?, file = ? WHERE id = ?",
		    row[4], row[5], NUMBER(id));
		map_remove(&writer->new_files,
			   map_obtain(HEAP, &writer->new_files, &id, sizeof(id), 0, NULL));
		return id;
	}
	write_access_run(&writer->access,
			 "INSERT OR FAIL INTO images VALUES (NULL, ?, ?, ?, ?, ?, ?)", row);
	id = (uint32_t)last_id(writer);
	if (image->kind != STORE_IMAGE_ANONYMOUS)
		map_obtain(HEAP, &writer->new_files, &id, sizeof(id), 0, NULL);
	return id;
}

uint32_t store_add_symbol(struct store_writer *writer, uint32_t image, uint64_t start,
			  uint64_t size, const char *name)
{
	struct store_value row[SYMBOL_COLUMNS] = { NUMBER(image), NUMBER(start), NUMBER(size),
						   TEXT(name), NUMBER(writer->window) };
	const bool is_new = map_find(&writer->new_files, &image, sizeof(image));
	const int64_t id =
		is_new ? 0
		       : write_access_run(
				 &writer->access,
				 "SELECT id FROM symbols WHERE image = ? AND start = ? AND size = ? AND name = ?",
				 row);

	if (id) {
		RUN(writer, "UPDATE OR FAIL symbols SET last_window = ? WHERE id = ?",
		    NUMBER(writer->window), NUMBER(id));
		return (uint32_t)id;
	}
	row[5] = NUMBER(++writer->last_symbol);
	waiting_rows_add(&writer->symbols, row);
	if (!is_new)
		waiting_rows_insert(&writer->symbols);
	return (uint32_t)writer->last_symbol;
}

uint32_t store_add_thread(struct store_writer *writer, const struct store_thread *thread)
{
	writer->thread_count++;
	waiting_rows_add(&writer->threads,
			 VALUES(NUMBER(writer->window), NUMBER(writer->thread_count),
				NUMBER(thread->pid), NUMBER(thread->tid), TEXT(thread->process),
				TEXT(thread->name), TEXT(thread->cgroup)));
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

/* The batch has no row yet, and will get the next id. */
void store_add_region(struct store_writer *writer, const struct store_region *region)
{
	RUN(writer,
	    "INSERT INTO regions VALUES ((SELECT coalesce(max(id), 0) + 1 FROM batches), ?, ?, ?, ?)"
	    " ON CONFLICT DO UPDATE"
	    " SET entries = entries + excluded.entries, count = count + excluded.count",
	    TEXT(region->name), NUMBER(region->event), NUMBER(region->entries),
	    NUMBER(region->count));
}

struct renaming {
	struct store_writer *writer;
	const struct store_late_names *names;
	struct store_blob renamed;
	struct map symbol_ids; /* By range. */
};

static uint32_t late_symbol_id(struct renaming *renaming, const struct store_symbol *symbol)
{
	const uint64_t range[] = { symbol->start, symbol->size };
	uint32_t *id =
		map_obtain(HEAP, &renaming->symbol_ids, range, sizeof(range), sizeof(*id), NULL);

	if (!*id)
		*id = store_add_symbol(renaming->writer, renaming->names->image, symbol->start,
				       symbol->size, symbol->name);
	return *id;
}

/* Copy @frames to renaming->renamed, and say whether any got a name. */
static bool rename_frames(struct renaming *renaming, struct store_cursor frames, uint32_t age)
{
	const struct store_late_names *names = renaming->names;
	struct store_symbol symbol;
	struct store_frame frame;
	bool changed = false;

	/* A row holds only the distance to its caller, so any high number serves as its own. */
	for (renaming->renamed.bytes.count = 0; store_next_frame(&frames, UINT32_MAX, &frame);) {
		if (frame.image && (frame.image == names->image || frame.image == names->earlier) &&
		    !frame.symbol && names->find(names->context, frame.address, age, &symbol)) {
			frame.image = names->image;
			frame.symbol = late_symbol_id(renaming, &symbol);
			changed = true;
		}
		store_put_frame(&renaming->renamed, UINT32_MAX, &frame);
	}
	return changed && !frames.damaged;
}

void store_name_frames(struct store_writer *writer, const struct store_late_names *names)
{
	struct store_connection *connection = &writer->access.connection;
	struct renaming renaming = { .writer = writer, .names = names };
	int64_t batch = INT64_MAX;

	for (uint32_t age = 1; batch && age <= names->oldest; age++) {
		sqlite3_stmt *row = store_query(
			connection,
			"SELECT b.id, recording, frames FROM batches b CROSS JOIN windows w"
			" ON w.id = window_id WHERE b.id < ? ORDER BY b.id DESC LIMIT 1",
			VALUES(NUMBER(batch)));
		bool wanted = store_step(connection, row) &&
			      sqlite3_column_int64(row, 1) == writer->recording;
		bool changed = wanted && rename_frames(&renaming, store_column_cursor(row, 2), age);

		batch = wanted ? sqlite3_column_int64(row, 0) : 0;
		sqlite3_reset(row);
		if (changed)
			RUN(writer, "UPDATE batches SET frames = ? WHERE id = ?",
			    BLOB(renaming.renamed.bytes), NUMBER(batch));
	}

	struct store_blob waiting = writer->frames;

	rename_frames(&renaming,
		      (struct store_cursor){ waiting.bytes.items, waiting.bytes.count, false }, 0);
	writer->frames = renaming.renamed;
	free(waiting.bytes.items);
	map_free(&renaming.symbol_ids);
}

static void add_batch(struct store_writer *writer, const struct store_batch *batch)
{
	RUN(writer, "INSERT INTO batches VALUES (NULL, ?, ?, ?, ?, ?, ?)", NUMBER(writer->window),
	    NUMBER(batch->started), NUMBER(batch->ended), NUMBER(batch->lost),
	    BLOB(writer->frames.bytes), BLOB(writer->counts.bytes));
	writer->frames.bytes.count = writer->counts.bytes.count = 0;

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
	waiting_rows_insert(&writer->symbols);
	waiting_rows_insert(&writer->threads);
	if (batch)
		add_batch(writer, batch);
	write_access_commit(&writer->access);
}

void store_finish_recording(struct store_writer *writer)
{
	RUN(writer, "UPDATE recordings SET finished = 1 WHERE id = ?", NUMBER(writer->recording));
	store_commit(writer, NULL);
}

uint64_t store_size(struct store_writer *writer)
{
	return trim_measure(&writer->access);
}

uint64_t store_trim(struct store_writer *writer, uint64_t bytes)
{
	return trim_store(&writer->access, bytes, writer->window);
}

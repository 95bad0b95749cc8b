#include "store_text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "scratch.h"
#include "store/codec.h"
#include "store/store.h"

enum { MOST_FRAMES = 256 };

static void print_query(FILE *stream, sqlite3 *db, const char *sql, int64_t first, int64_t second)
{
	sqlite3_stmt *query;

	assert_int_equal(sqlite3_prepare_v2(db, sql, -1, &query, NULL), SQLITE_OK);
	sqlite3_bind_int64(query, 1, first);
	sqlite3_bind_int64(query, 2, second);
	if (sqlite3_step(query) == SQLITE_ROW)
		fprintf(stream, "%s", sqlite3_column_text(query, 0));
	sqlite3_finalize(query);
}

static void print_count(FILE *stream, sqlite3 *db, int64_t window, const struct store_frame *frames,
			const struct store_count *count)
{
	print_query(stream, db,
		    "SELECT name || ' ' FROM events JOIN windows USING (recording)"
		    " WHERE id = ? AND number = ?",
		    window, count->event);
	print_query(stream, db,
		    "SELECT pid || '/' || tid || ' ' || process FROM threads"
		    " WHERE window_id = ? AND number = ?",
		    window, count->thread);
	fprintf(stream, " cpu%u %" PRIu64 " %" PRIu64, count->cpu, count->samples, count->weight);
	for (uint32_t at = count->frame; at; at = frames[at].caller) {
		fputc(' ', stream);
		print_query(stream, db, "SELECT path FROM images WHERE id = ?", frames[at].image,
			    0);
		print_query(stream, db,
			    "SELECT ':' || name FROM symbols WHERE id = ? AND image = ?",
			    frames[at].symbol, frames[at].image);
		fprintf(stream, "@%" PRIx64, frames[at].address);
	}
	fputc('\n', stream);
}

static struct store_cursor cursor_of(sqlite3_stmt *query, int column)
{
	const uint8_t *bytes = sqlite3_column_blob(query, column);

	return (struct store_cursor){ bytes, (size_t)sqlite3_column_bytes(query, column), false };
}

static void print_counts(FILE *stream, sqlite3 *db)
{
	struct store_frame frames[MOST_FRAMES] = { 0 };
	struct store_count count;
	uint32_t known = 0;
	int64_t window = 0;
	sqlite3_stmt *batches;

	sqlite3_prepare_v2(db, "SELECT window_id, frames, counts FROM batches", -1, &batches, NULL);
	while (sqlite3_step(batches) == SQLITE_ROW) {
		struct store_cursor new_frames = cursor_of(batches, 1);
		struct store_cursor counts = cursor_of(batches, 2);

		if (window != sqlite3_column_int64(batches, 0))
			known = 0;
		window = sqlite3_column_int64(batches, 0);
		while (store_next_frame(&new_frames, known + 1, &frames[known + 1]))
			assert_true(++known + 1 < MOST_FRAMES);
		while (store_next_count(&counts, known, &count))
			print_count(stream, db, window, frames, &count);
		assert_false(new_frames.damaged || counts.damaged);
	}
	sqlite3_finalize(batches);
}

void assert_store_query(const char *path, const char *sql, const char *expected)
{
	char *text;
	size_t size;
	sqlite3 *db;
	FILE *stream = open_memstream(&text, &size);

	assert_null(store_open(path, &db));
	if (sql)
		print_query(stream, db, sql, 0, 0);
	else
		print_counts(stream, db);
	fclose(stream);
	sqlite3_close(db);
	assert_string_equal(text, expected);
	free(text);
}

void assert_store_counts(const char *path, const char *expected)
{
	assert_store_query(path, NULL, expected);
}

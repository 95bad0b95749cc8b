#include "store_text.h"

#include <inttypes.h>
#include <stdio.h>

#include "scratch.h"
#include "store/reader.h"
#include "store/snapshot.h"

static void print_count(FILE *stream, struct store_reader *reader, const struct store_view *view,
			const struct store_count *count)
{
	const struct store_thread *thread = &view->threads.items[count->thread - 1];

	fprintf(stream, "%s %d/%d %s cpu%u %" PRIu64 " %" PRIu64,
		view->events.items[count->event].name, thread->pid, thread->tid, thread->process,
		count->cpu, count->samples, count->weight);
	for (uint32_t at = count->frame; at; at = view->frames.items[at - 1].caller) {
		const struct store_frame *frame = &view->frames.items[at - 1];

		fprintf(stream, " %s",
			frame->image ? store_read_image(reader, frame->image).path : "");
		if (frame->symbol)
			fprintf(stream, ":%s", store_read_symbol(reader, frame->symbol).name);
		fprintf(stream, "@%" PRIx64, frame->address);
	}
	fputc('\n', stream);
}

char *store_counts_text(struct store_reader *reader)
{
	const struct store_range always = { INT64_MIN, INT64_MAX, false };
	char *text;
	size_t size;
	FILE *stream = open_memstream(&text, &size);

	store_choose_recordings(reader, STORE_ALL_RECORDINGS);
	while (store_next_recording(reader))
		for (const struct store_view *view; (view = store_next_batch(reader, &always));)
			VECTOR_EACH(count, view->counts)
				print_count(stream, reader, view, count);
	fclose(stream);
	return text;
}

void assert_store_counts(const char *path, const char *expected)
{
	struct store_reader *reader = store_reader_open(path, false);
	char *text = store_counts_text(reader);

	assert_string_equal(store_reader_error(reader) ? store_reader_error(reader) : text,
			    expected);
	store_reader_close(reader);
	free(text);
}

void assert_store_query(const char *path, const char *sql, const char *expected)
{
	struct snapshot snapshot;

	snapshot_open(&snapshot, path, false);

	sqlite3_stmt *row = store_query(&snapshot.connection, sql, NULL);
	const void *found =
		store_step(&snapshot.connection, row) ? sqlite3_column_text(row, 0) : NULL;

	assert_null(snapshot.connection.error);
	assert_string_equal(found ? found : "", expected);
	snapshot_close(&snapshot);
}

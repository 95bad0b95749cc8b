/*
 * Reading a store of any format, as it was at one commit. The store is never changed.
 *
 * Choose recordings, then take each with its batches. The first failure sticks: later calls find
 * nothing, and store_reader_error() says what it was.
 */
#ifndef STORE_READER_H
#define STORE_READER_H

#include "codec.h"
#include "store.h"

/* Besides a recording's id. */
enum { STORE_NEWEST_RECORDING = 0, STORE_ALL_RECORDINGS = -1 };

/* Where the reader stands. Its texts last as long as their recording or window is the current one.
 */
struct store_view {
	struct store_recording recording;
	VECTOR(struct store_event) events;
	VECTOR(struct store_metric) metrics;

	int64_t window;
	VECTOR(struct store_thread) threads; /* Thread N is at N - 1, and so for frames. */
	VECTOR(struct store_frame) frames;

	struct store_batch batch;
	VECTOR(struct store_count) counts; /* Their events, threads and frames exist. */
	VECTOR(struct store_region) regions;
};

/* A batch goes by its middle, so that ranges which adjoin share none and miss none. */
struct store_range {
	int64_t since;
	int64_t until;
	bool totals_only; /* Leave out threads, frames and counts. */
};

struct store_reader;

/*
 * Open the store in the directory @path, or the store file @path; or a private @copy of it. Never
 * NULL: look at the error.
 */
struct store_reader *store_reader_open(const char *path, bool copy);
void store_reader_close(struct store_reader *reader);

/* NULL, or what failed. It lives as long as @reader. */
const char *store_reader_error(const struct store_reader *reader);

/*
 * Ask this before trusting what was read, or an error. It is true if a writer that cannot see our
 * lock has come in the way; then start again with a copy.
 */
bool store_reader_disturbed(const struct store_reader *reader);

/* The store's file by its real path, or NULL if there is none. */
const char *store_reader_file(const struct store_reader *reader);

/* Write the whole store, as one file, to the empty file @path. */
void store_reader_save(struct store_reader *reader, const char *path);

/* @recording is an id or one of the constants above. */
void store_choose_recordings(struct store_reader *reader, int64_t recording);

/* These two return the reader's one view, moved on; or NULL at the end. */
const struct store_view *store_next_recording(struct store_reader *reader);
const struct store_view *store_next_batch(struct store_reader *reader,
					  const struct store_range *range);

/* Their texts last until the next such call. After a failure, they are empty. */
struct store_image store_read_image(struct store_reader *reader, uint32_t id);
struct store_symbol store_read_symbol(struct store_reader *reader, uint32_t id);

#endif

/*
 * Adding a recording to a store.
 *
 * Begin the recording, add its events and metrics, then for each window: begin it, and add images,
 * symbols, threads, frames and counts, with a commit for each batch. Nothing shows before a commit.
 * The first failure sticks: later calls do nothing, and store_writer_error() says what it was.
 */
#ifndef STORE_WRITER_H
#define STORE_WRITER_H

#include "codec.h"
#include "store.h"

struct store_writer;

/*
 * Open or create the store in @directory, as its only writer. On a full disk, first bring it down
 * to @bytes, unless that is 0. Never NULL: look at the error.
 */
struct store_writer *store_writer_open(const char *directory, uint64_t bytes);

/* NULL, or what failed. It lives as long as @writer. */
const char *store_writer_error(const struct store_writer *writer);

/* Whatever was not committed is discarded. */
void store_writer_close(struct store_writer *writer);

void store_begin_recording(struct store_writer *writer, const struct store_recording *recording);

/* Add a line to the recording's note. */
void store_add_note(struct store_writer *writer, const char *note);

/* Events are numbered from 0, in the order of these calls. */
void store_add_event(struct store_writer *writer, const struct store_event *event);
void store_add_metric(struct store_writer *writer, const struct store_metric *metric);

/* Threads and frames are numbered anew. Images and symbols must be added again before use. */
void store_begin_window(struct store_writer *writer);

/* These give the id of an equal row, if there is one. Add a file's symbol once in a window. */
uint32_t store_add_image(struct store_writer *writer, const struct store_image *image);
uint32_t store_add_symbol(struct store_writer *writer, uint32_t image, uint64_t start,
			  uint64_t size, const char *name);

/* These two give the next number in the window, from 1. */
uint32_t store_add_thread(struct store_writer *writer, const struct store_thread *thread);
uint32_t store_add_frame(struct store_writer *writer, const struct store_frame *frame);

void store_add_count(struct store_writer *writer, const struct store_count *count);
void store_add_region(struct store_writer *writer, const struct store_region *region);

/* For names that come after their samples. A batch's age is 0 while it is being made. */
struct store_late_names {
	uint32_t image;
	uint32_t earlier; /* Another, whose frames move to that one as they get names; or 0. */
	uint32_t oldest;  /* The age of the last batch to look in. */

	/* Fill in *@symbol, whose name must last until the next call; or return false. */
	bool (*find)(void *context, uint64_t address, uint32_t age, struct store_symbol *symbol);
	void *context;
};

/* Give a name to each frame of those images, in this recording, that has none. */
void store_name_frames(struct store_writer *writer, const struct store_late_names *names);

/* Commit all that was added, with @batch unless that is NULL. */
void store_commit(struct store_writer *writer, const struct store_batch *batch);

/* Mark the recording as having ended in good order, and commit. */
void store_finish_recording(struct store_writer *writer);

/* The bytes of the store's pages that are in use. */
uint64_t store_size(struct store_writer *writer);

/*
 * After a commit: drop the oldest windows, but never the current one, until @bytes are enough.
 * Returns the size that is left.
 */
uint64_t store_trim(struct store_writer *writer, uint64_t bytes);

#endif

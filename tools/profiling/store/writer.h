/*
 * Adding a recording to a store.
 *
 * Begin the recording, add its events, then for each window: begin it, and add images, symbols,
 * threads, frames and counts, with a commit for each batch. Nothing shows before a commit. The
 * first failure sticks: later calls do nothing, and store_writer_error() says what it was.
 */
#ifndef STORE_WRITER_H
#define STORE_WRITER_H

#include "codec.h"
#include "store.h"

/* These are rows of the tables in docs/store.md. A NULL text is stored as an empty one. */

struct store_recording {
	int64_t started;
	const char *cpu;
	const char *host;
	const char *kernel;
	const char *machine;
	const char *target;
	const char *note;
	bool call_graph;
};

struct store_event {
	const char *name;
	const char *unit;
	uint64_t period;
	uint64_t frequency;
	uint64_t perf_config;
	uint32_t perf_type;
	uint32_t run;
	bool kernel;
	bool user;
};

struct store_image {
	enum store_image_kind kind;
	const char *path;
	const char *build_id;
	const char *fingerprint;
};

struct store_thread {
	int32_t pid;
	int32_t tid;
	const char *process;
	const char *name;
};

struct store_tally {
	uint64_t received;
	uint64_t unattributed;
	uint64_t throttled;
	uint64_t time_enabled;
	uint64_t time_running;
};

struct store_batch {
	int64_t started;
	int64_t ended;
	uint64_t lost;
	const struct store_tally *tallies; /* One for each event. */
};

struct store_writer;

/* Open or create the store in @directory, as its only writer. Never NULL: look at the error. */
struct store_writer *store_writer_open(const char *directory);

/* NULL, or what failed. It lives as long as @writer. */
const char *store_writer_error(const struct store_writer *writer);

/* Whatever was not committed is discarded. */
void store_writer_close(struct store_writer *writer);

void store_begin_recording(struct store_writer *writer, const struct store_recording *recording);

/* Events are numbered from 0, in the order of these calls. */
void store_add_event(struct store_writer *writer, const struct store_event *event);

/* Thread and frame numbers start again, and each image must be added again before it is used. */
void store_begin_window(struct store_writer *writer);

/* These two give the id of an equal row, if there is one. */
uint32_t store_add_image(struct store_writer *writer, const struct store_image *image);
uint32_t store_add_symbol(struct store_writer *writer, uint32_t image, uint64_t start,
			  uint64_t size, const char *name);

/* These two give the next number in the window, from 1. */
uint32_t store_add_thread(struct store_writer *writer, const struct store_thread *thread);
uint32_t store_add_frame(struct store_writer *writer, const struct store_frame *frame);

void store_add_count(struct store_writer *writer, const struct store_count *count);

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

/* The blobs batches.frames and batches.counts: rows of unsigned LEB128 numbers. */
#ifndef STORE_CODEC_H
#define STORE_CODEC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "vector.h"

/*
 * A node of a window's call tree; it stands for the stack from the root down to itself. Frames are
 * numbered from 1, through all the batches of their window.
 */
struct store_frame {
	uint64_t address; /* In the image. A caller's lies inside its call instruction. */
	uint32_t caller;  /* A lower frame number; 0 for the outermost frame. */
	uint32_t image;	  /* images.id; 0 where no mapping was known. */
	uint32_t symbol;  /* symbols.id; 0 where the image had no name for the address. */
};

/*
 * The samples of one batch that share an event, thread, CPU and stack. A count with weight but no
 * samples holds time or events that got none.
 */
struct store_count {
	uint64_t samples;
	uint64_t weight; /* The sum of their periods; may be 0 where the period is fixed. */
	uint32_t frame;	 /* The innermost; never 0. */
	uint32_t thread; /* threads.number */
	uint32_t event;	 /* events.number */
	uint32_t cpu;
};

/* A blob being written. Start it zeroed, and free its items. */
struct store_blob {
	VECTOR(uint8_t) bytes;
};

void store_put_frame(struct store_blob *blob, uint32_t number, const struct store_frame *frame);
void store_put_count(struct store_blob *blob, const struct store_count *count);

/* A blob being read. */
struct store_cursor {
	const uint8_t *next;
	size_t left;
	bool damaged; /* Set when a row is cut short or impossible. */
};

/*
 * Read the next row: frame @number, or a count in a window that has @frame_count frames so far.
 * They return false at the end or at damage. Frame numbers are checked; other references are not.
 */
bool store_next_frame(struct store_cursor *cursor, uint32_t number, struct store_frame *frame);
bool store_next_count(struct store_cursor *cursor, uint32_t frame_count, struct store_count *count);

#endif

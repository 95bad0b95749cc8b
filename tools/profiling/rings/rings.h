/*
 * Emptying the kernel's rings into one queue, in order of time.
 *
 * A sample keeps only the part of its stack copy that the kernel filled.
 *
 * Where records of mappings and tasks may be missing, the queue gets a LOST record with a count of
 * 0: what was said of the processes no longer holds.
 */
#ifndef RINGS_RINGS_H
#define RINGS_RINGS_H

#include "records/queue.h"

enum { PORTIONS_IN_RING = 16 };

struct ring {
	struct perf_event_mmap_page *control;
	const uint8_t *data;
	size_t size; /* A power of two. */
	int fd;
	int cpu;
	bool tracking; /* It holds mappings and tasks, not samples. */
	uint64_t head;
	uint64_t tail;
	uint64_t time;	   /* Of the record at the tail. */
	uint64_t released; /* The tail, as the kernel knows it. */

	/* After a record that ends in this range, the next may have found no room. */
	uint64_t crowded_start;
	uint64_t crowded_end;
};

struct rings {
	VECTOR(struct ring);
	struct record_decoder decoder;
	size_t longest_drain; /* Unless 0, draining stops when the queue is this long. */
	bool blind; /* Mappings are left out after a gap, until they are described anew. */
};

/*
 * Move the earliest records to @queue: a portion of each ring, which stays in the cache. Returns
 * false if that was all that the rings held.
 */
bool rings_drain(struct rings *rings, struct record_queue *queue);

/* Whether any ring is more than an eighth full. */
bool rings_are_filling(struct rings *rings);

/* Note a gap in the records of mappings and tasks. */
void rings_mark_gap(struct rings *rings, struct record_queue *queue, uint64_t time);

#endif

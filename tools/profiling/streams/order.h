/*
 * Putting records in order of time. perf empties each CPU's ring in turn, and marks the end of each
 * such round. A later round can then hold nothing older than what the round before this one did.
 */
#ifndef STREAMS_ORDER_H
#define STREAMS_ORDER_H

#include "input.h"
#include "vector.h"

struct order_entry {
	uint64_t time;
	uint64_t offset;
	struct perf_event_header header;
	uint32_t round;
	uint32_t position; /* In the round's words. */
};

/* Start it zeroed. */
struct order {
	VECTOR(struct order_entry) entries;
	VECTOR(uint64_t) words[2]; /* The records of even and odd rounds. */
	uint32_t round;
	uint64_t newest;
	uint64_t newest_before; /* When this round began. */
	size_t released;	/* Of the entries. */
	size_t taken;
};

/* Copy @record in. All that was released must have been taken. */
void order_add(struct order *order, const struct input_record *record, uint64_t time);

/* Whether the round has to be ended early, to bound memory. */
bool order_is_full(const struct order *order);

/* Release what no later record can come before; with @last, everything. */
void order_end_round(struct order *order, bool last);

/* The next record that was released, aligned to eight bytes; or false. */
bool order_take(struct order *order, struct input_record *record);

void order_free(struct order *order);

#endif

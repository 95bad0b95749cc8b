/* Records as a run of bytes in our byte order, and making up those that the kernel does not give.
 */
#ifndef RECORDS_QUEUE_H
#define RECORDS_QUEUE_H

#include "decoder.h"

/* Every event that we open has these fields. */
#define RECORD_SAMPLE_TYPE                                                              \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | \
	 PERF_SAMPLE_CPU)

/* So every record but a sample ends with this. */
struct record_trailer {
	int32_t pid;
	int32_t tid;
	uint64_t time;
	uint32_t cpu;
	uint32_t reserved;
	uint64_t id;
};

/* Start it zeroed, and free its items. */
struct record_queue {
	VECTOR(uint8_t);
};

/*
 * Add a record. Its body is the trailer's pid and tid, @size bytes of @fields, and @text unless
 * that is NULL.
 */
void record_queue_add(struct record_queue *queue, struct perf_event_header header,
		      const void *fields, size_t size, const char *text,
		      const struct record_trailer *trailer);

#endif

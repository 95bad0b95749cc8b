/*
 * The one decoder of perf's records, from rings or from files. Each event's attr gives their
 * layout, which is the same for 32 and 64 bits.
 */
#ifndef RECORDS_DECODER_H
#define RECORDS_DECODER_H

#include <linux/perf_event.h>

#include "map.h"

#define NO_EVENT UINT32_MAX

/* PERF_FORMAT_LOST, which older headers lack. */
enum { READ_FORMAT_LOST = 1 << 4 };

/* Start it zeroed, and add at least one event. */
struct record_decoder {
	VECTOR(struct perf_event_attr) events; /* In our byte order. */
	bool swapped;			       /* The records are in the other. */
	struct map ids;
	VECTOR(uint64_t) swapped_words;
};

struct record_words {
	const uint64_t *items;
	size_t count;
};

struct record_reading {
	uint64_t count;
	uint64_t enabled;
	uint64_t running;
	uint64_t lost;
};

struct record_sample {
	uint64_t ip;
	uint64_t period;
	struct record_words readings; /* Laid out as the event's read_format says. */
	struct record_words chain;    /* Innermost first, with the kernel's context marks. */
	uint64_t abi;
	struct record_words registers;
	const uint8_t *stack; /* In the task's byte order. */
	size_t stack_size;    /* As much as the kernel filled. */
};

struct record_mapping {
	uint64_t start;
	uint64_t size;
	uint64_t offset;
	uint64_t device; /* These two are 0 if they are not given. */
	uint64_t inode;
	const uint8_t *build_id;
	size_t build_id_size;
	const char *path;
	bool executable;
};

/* What the event leaves out is 0. Pointers last as long as the bytes, and until the next record. */
struct perf_record {
	struct perf_event_header header; /* An MMAP record becomes an MMAP2. */
	uint32_t event;			 /* NO_EVENT for an unknown id, as in a made-up record. */
	int32_t pid;
	int32_t tid;
	uint32_t cpu;
	uint64_t time;
	union {
		struct record_sample sample;
		struct record_mapping mapping;
		struct record_reading reading;
		const char *name;
		uint64_t lost;
		struct {
			int32_t pid;
			int32_t tid;
		} parent; /* FORK and EXIT. */
	};
};

/* Records that carry @id belong to @event. */
void record_decoder_add_id(struct record_decoder *decoder, uint64_t id, uint32_t event);

/*
 * Decode the first record of @size @bytes, which are aligned to eight. Returns false if it is cut
 * short or impossible. Of the types that perf adds, only the header is given.
 */
bool record_decode(struct record_decoder *decoder, const void *bytes, size_t size,
		   struct perf_record *record);

void record_decoder_free(struct record_decoder *decoder);

#endif

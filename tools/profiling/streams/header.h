/* What a stream says about itself: its events, its machine and its writer. */
#ifndef STREAMS_HEADER_H
#define STREAMS_HEADER_H

#include "records/decoder.h"
#include "store/store.h"
#include "wire_cursor.h"

enum stream_writer { WRITTEN_BY_PERF, WRITTEN_BY_AGENT, WRITTEN_BY_FIRMWARE };

struct event_label {
	const char *name; /* Either may be NULL. */
	const char *unit;
};

struct stream_build_id {
	uint8_t bytes[20];
	uint8_t size;
};

/* Start it zeroed. A text that was not given is NULL. */
struct stream_header {
	struct arena arena;
	struct record_decoder decoder;
	VECTOR(struct event_label) labels; /* As the decoder's events. */
	VECTOR(struct store_metric) metrics;
	struct map build_ids; /* By path. */
	enum stream_writer writer;
	const char *host;
	const char *release;
	const char *arch; /* As from uname -m. */
	const char *cpu_description;
	const char *cpuid;
	const char *cpu; /* Our id for it. */
	const char *target;
	const char *anchor; /* Firmware: a function that ran at this address. */
	uint64_t anchor_address;
	uint64_t last_time; /* Of the last sample, or 0. */
	uint64_t clock_to_wall;
	bool has_clock;
	bool kernel_forbidden;
	bool is_directory;
	bool is_counts; /* From perf stat. */
};

/* Each of these takes its part of a stream, and returns NULL or what is wrong with it. */
const char *header_take_event(struct stream_header *header, struct wire_cursor *attr);
const char *header_take_ids(struct stream_header *header, struct wire_cursor ids);
const char *header_take_feature(struct stream_header *header, uint64_t feature,
				struct wire_cursor body);
const char *header_take_update(struct stream_header *header, struct wire_cursor body);
const char *header_take_build_id(struct stream_header *header, uint16_t misc,
				 struct wire_cursor body);
const char *header_take_extra(struct stream_header *header, struct wire_cursor body);

/* The build id of the file at @path, or NULL. */
const struct stream_build_id *header_build_id(const struct stream_header *header, const char *path);

bool header_is_big_endian(const struct stream_header *header);

void header_free(struct stream_header *header);

#endif

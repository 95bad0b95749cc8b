/* Adds up a recorder's stream, in this machine's byte order, and asserts its form. */
#ifndef TESTS_READER_H
#define TESTS_READER_H

#include <pmudb/record.h>

struct stream_summary {
	size_t event_count;
	const char *names[PMUDB_RECORD_MAX_COUNTS];
	bool excludes_kernel[PMUDB_RECORD_MAX_COUNTS];
	const char *cpu;
	const char *formula; /* The last. */
	uint64_t samples;
	uint64_t lost;
	uint64_t totals[PMUDB_RECORD_MAX_COUNTS];
	uint64_t pc;	 /* The last sample's. */
	uint64_t caller; /* The same, or 0. */
	const char *region;
	uint64_t entries;
	uint64_t region_totals[PMUDB_RECORD_MAX_COUNTS];
};

struct stream_summary read_stream(const uint64_t *words, size_t bytes);

#endif

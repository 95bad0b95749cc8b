/* One recording, from any source of records: its batches, windows, cap and summary. */
#ifndef PMUD_RECORDING_H
#define PMUD_RECORDING_H

#include "measure/inputs.h"
#include "totals/pipeline.h"

struct recording_options {
	const char *directory;
	uint64_t max_size; /* 0 for no cap. */
	uint64_t window_seconds;
	struct metric_inputs inputs;
	bool call_graph;
	bool quiet;
};

struct recorder {
	const struct recording_options *options;
	struct store_writer *writer;
	struct pipeline pipeline;
	struct store_tally *totals; /* By event. */
	int64_t batch_started;	    /* Since 1970. */
	int64_t window_length;	    /* So far. */
	uint64_t window_size;	    /* What the current window has added to the store. */
	uint64_t trimmed_size;	    /* The store after the last batch. */
};

/* Open the store, and begin. Returns NULL, or a message to free. Close @recording either way. */
char *recording_open(struct recorder *recording, const struct recording_options *options,
		     const struct store_recording *row, const struct record_source *source);

/* Commit what the pipeline was given, as the batch that ends at @now, since 1970. */
void recording_end_batch(struct recorder *recording, int64_t now, bool last);

/* After the last batch. Prints the summary; returns NULL, or a message to free. */
char *recording_finish(struct recorder *recording);

void recording_close(struct recorder *recording);

#endif

/* Adding records up into batches, whether they come from rings or from a file. */
#ifndef TOTALS_PIPELINE_H
#define TOTALS_PIPELINE_H

#include "counts.h"
#include "stacks.h"
#include "tasks/tasks.h"
#include "unsampled.h"

struct record_source {
	struct record_decoder *decoder;
	const struct machine *machine;
	const struct store_event *events; /* The decoder's first ones; any others only track. */
	size_t event_count;
	bool kernel_forbidden; /* The events leave out kernel mode, but not by choice. */
};

struct pipeline {
	struct record_source source;
	struct tasks tasks;
	struct call_tree tree;
	struct stacks stacks;
	struct unsampled *unsampled; /* By event. */
	struct unsampled_tasks followed;
	struct code_image unsampled_image;

	/* The batch so far. */
	struct store_tally *tallies;
	struct counts counts;

	/* Records lost since the start: by LOST records, by READ records, and in the store. */
	uint64_t lost_reported;
	uint64_t lost_counted;
	uint64_t lost;
};

/* Add @source's events to @writer's recording. What it points to must outlive @pipeline. */
void pipeline_init(struct pipeline *pipeline, const struct record_source *source,
		   struct store_writer *writer);

/* Take records, in order of time, up to one that is cut or damaged. Returns the bytes taken. */
size_t pipeline_add(struct pipeline *pipeline, const uint8_t *bytes, size_t size);

/* The same for one record that is decoded already. */
void pipeline_add_record(struct pipeline *pipeline, const struct perf_record *record);

/* Commit the batch, which has these times, and begin the next. */
void pipeline_commit(struct pipeline *pipeline, int64_t started, int64_t ended);

/* After a commit, begin a new window. */
void pipeline_begin_window(struct pipeline *pipeline);

void pipeline_free(struct pipeline *pipeline);

#endif

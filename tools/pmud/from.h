/* pmud --from: a recording from a stream that perf, the agent or firmware wrote. */
#ifndef PMUD_FROM_H
#define PMUD_FROM_H

#include <signal.h>

#include "database.h"
#include "recording.h"
#include "streams/firmware.h"

struct from_options {
	const char *path;
	const char *sysroot;
	struct strings elves;
	const char *metrics; /* Separated by commas; or NULL. */
	struct database_choice database;
	const volatile sig_atomic_t *interrupted; /* Or NULL. */
};

/* Returns the exit status, after any messages. */
int record_stream(const struct from_options *from, const struct recording_options *options);

/* The rest is shared by the parts of that job. */
struct importer {
	const struct from_options *from;
	struct stream stream;
	struct recorded_machine recorded;
	struct firmware firmware;
	struct recorder recording;
	struct arena arena;

	/* The events that are stored, which leaves out those that only track. */
	const struct pmudb_cpu *cpu;
	const struct pmudb_cpu *generic;
	VECTOR(struct store_event) events;
	struct record_decoder attrs; /* Theirs, for the pipeline. It decodes nothing. */
	uint32_t *stored_as;	     /* By the stream's event; NO_EVENT if it is not. */
	VECTOR(struct store_metric) metrics;

	struct map totals; /* The last value of each counter that is read with samples. */
	struct map forks;  /* When, by the pid of a process that has not yet run a program. */
	uint64_t mappings; /* No more than this many are held. */
	int64_t stop_at;   /* After a signal; else 0. */
};

/* Choose the CPU and name the events. */
void from_name_events(struct importer *importer);

/* Returns NULL, or a message to free. */
char *from_choose_metrics(struct importer *importer, const struct strings *inputs);

/* Returns NULL, or what is wrong with @record. */
const char *from_take_record(struct importer *importer, struct stream_record *record);

#endif

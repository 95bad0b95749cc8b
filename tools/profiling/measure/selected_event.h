/* One event as this machine's kernel is asked for it. */
#ifndef MEASURE_SELECTED_EVENT_H
#define MEASURE_SELECTED_EVENT_H

#include <linux/perf_event.h>
#include <pmudb.h>

#include "system.h"

struct selected_event {
	char *name;
	const struct pmudb_cpu *cpu; /* Whose table it is from; NULL if from none. */
	struct pmudb_request request;
	struct perf_event_attr attr; /* What to count, in which modes, and how often to sample. */
	struct number_list cores;    /* The only CPUs that have it; empty for all. */
	double scale;		     /* Multiply its counts by this. */
	char *unit;		     /* As the kernel names it, or NULL. */
	char *problem;		     /* Why it is unavailable, with advice; or NULL. */
	int error;		     /* The kernel's errno behind that, or 0. */
	size_t original;	     /* Its own number, or that of the event that it repeats. */
	uint32_t group;		     /* The events that the kernel gets together share this. */
	uint32_t run;
	bool follows;  /* It joins the group of the event that is opened before it. */
	bool shared;   /* Its PMU cannot follow a task. */
	bool optional; /* Nobody asked for it by name. */
};

/* Its code is from the table of a real CPU, whose rules say what fits beside it. */
bool selected_event_is_native(const struct selected_event *event);

/* It may have to take turns. */
bool selected_event_needs_counter(const struct selected_event *event);

bool selected_event_is_clock(const struct selected_event *event);

/* "nanoseconds", "count" or the kernel's own. */
const char *selected_event_unit(const struct selected_event *event);

/* Why it is unavailable, in a few words; or NULL. */
const char *selected_event_cause(const struct selected_event *event);

/* Fill in the attr of an event from a table, as if it were alone; or set its problem. */
void selected_event_encode(struct selected_event *event, const struct pmudb_options *options);

/* Try it on each kind of core, and adapt it to what the driver wants; or set its problem. */
void selected_event_probe(struct selected_event *event, bool per_task);

void selected_event_free(struct selected_event *event);

#endif

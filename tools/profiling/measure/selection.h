/* From the specs on a command line to events that this machine's kernel accepts. */
#ifndef MEASURE_SELECTION_H
#define MEASURE_SELECTION_H

#include <linux/perf_event.h>
#include <pmudb.h>

#include "database.h"
#include "system.h"

struct selection_request {
	struct database_choice database;
	const char *specs;  /* NULL for the CPU's default event. */
	uint64_t frequency; /* For sampled events without a count; 0 for the default. */
	bool sampling;
	bool per_task;
	bool force_cpu; /* Use raw codes even if the CPU does not seem to be this machine's. */
};

struct selected_event {
	char *name;
	const struct pmudb_cpu *cpu; /* The chosen one, or linux/generic. */
	struct pmudb_request request;
	struct perf_event_attr attr; /* What to count, in which modes, and how often to sample. */
	struct number_list cores;    /* On a hybrid chip, the CPUs that have the event. */
	uint32_t run;
	bool follows; /* It joins the group of the event that is opened before it. */
};

struct selection {
	const struct pmudb_cpu *cpu;
	struct selected_event *events; /* In the user's order. */
	size_t *open_order;
	size_t count;
	uint32_t run_count;
	bool narrowed; /* Some event leaves out kernel mode, which is forbidden to us. */
	char *notes;   /* What the user should know, a line each; or NULL. */
};

/* Returns NULL, or a message to free. Either way, free @selection afterwards. */
char *selection_make(struct selection *selection, const struct selection_request *request);

/* Add the line @note, and free it. */
void selection_add_note(struct selection *selection, char *note);

void selection_print_notes(const struct selection *selection);

void selection_free(struct selection *selection);

bool selected_event_is_clock(const struct selected_event *event);

/* "nanoseconds" or "count". */
const char *selected_event_unit(const struct selected_event *event);

/* Give each event its run, its encoding and its place in the open order. */
char *selection_plan(struct selection *selection, const struct pmudb_options *options);

#endif

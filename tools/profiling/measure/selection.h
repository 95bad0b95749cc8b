/* From the specs and metrics on a command line to events that this machine's kernel accepts. */
#ifndef MEASURE_SELECTION_H
#define MEASURE_SELECTION_H

#include <pmudb/metric.h>

#include "selected_event.h"

#define MOST_CORE_KINDS 8

struct selection_request {
	const struct pmudb_cpu *cpus[MOST_CORE_KINDS]; /* One for each kind of core. */
	size_t cpu_count;
	const char *specs;   /* With neither this nor metrics, the CPU's default event is taken. */
	const char *metrics; /* Metrics and groups, separated by commas. */
	uint64_t frequency;  /* For sampled events without a count; 0 for the default. */
	bool sampling;
	bool per_task;
	bool includes_idle; /* Whole CPUs are measured, whatever runs there. */
	bool cpu_was_named;
	bool force_cpu; /* Use raw codes even if the CPU does not seem to be this machine's. */
	bool keep_unavailable; /* Fail only if no event is available. */
	bool metrics_optional; /* Leave out those that the CPU or the machine lacks. */
};

#define NOT_AN_EVENT SIZE_MAX

struct selected_metric {
	char *name;
	const struct pmudb_cpu *cpu;
	const struct pmudb_metric *metric;
	size_t *events; /* By operand: the event that gives it, or NOT_AN_EVENT. */
};

struct selection {
	const struct pmudb_cpu *cpu;
	struct selected_event *events; /* In the user's order; then repeats for further groups. */
	size_t count;
	size_t *open_order; /* The available ones. */
	size_t open_count;
	VECTOR(struct selected_metric) metrics;
	uint32_t run_count;
	bool narrowed; /* Some event leaves out kernel mode, which is forbidden to us. */
	bool timed;    /* perf's duration_time, user_time or system_time was asked for. */
	char *notes;   /* What the user should know, a line each; or NULL. */
};

/* Returns NULL, or a message to free. Either way, free @selection afterwards. */
char *selection_make(struct selection *selection, const struct selection_request *request);

bool selection_includes_kernel(const struct selection *selection);

/* Whether a task's events must be opened on each CPU, since the cores differ. */
bool selection_needs_each_cpu(const struct selection *selection);

/* Add the line @note, and free it. */
void selection_add_note(struct selection *selection, char *note);

void selection_print_notes(const struct selection *selection);

void selection_free(struct selection *selection);

#endif

/* Events opened on every thread and CPU of a target. */
#ifndef MEASURE_COUNTERS_H
#define MEASURE_COUNTERS_H

#include "selection.h"
#include "system.h"
#include "target.h"

/* One event. Its attr must ask for the times in COUNTER_READ_FORMAT. */
struct counter {
	const char *name;
	struct perf_event_attr attr;
	size_t number;		  /* The caller's own. */
	bool follows;		  /* It joins the group of the one before it. */
	struct number_list cores; /* The only CPUs that have it; empty for all. Not owned. */
};

#define COUNTER_READ_FORMAT (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)

/* Start it zeroed. A place is one thread on one CPU, where either may be "all". */
struct counters {
	union {
		VECTOR(struct counter);
		struct counter *list;
	};
	struct number_list fds;	 /* By place, then by counter. */
	struct number_list cpus; /* By place. */
	bool unsettled;		 /* Threads kept starting while we attached. */
};

struct reading {
	uint64_t count;
	uint64_t enabled;
	uint64_t running;
	uint64_t lost; /* With PERF_FORMAT_LOST. */
};

#define COUNTERS_UNSETTLED_NOTE "threads kept starting while attaching; a few may be left out"

struct counter *counters_add(struct counters *counters, const struct counter *counter);

/* Add event @number of @selection. */
struct counter *counters_add_selected(struct counters *counters, const struct selection *selection,
				      size_t number);

/*
 * Open them all, disabled, on @target and the tasks that it goes on to start; on each of @cpus, or
 * on any CPU if that is NULL. A command enables them when it execs. Returns NULL, or a message.
 */
char *counters_open(struct counters *counters, const struct target *target,
		    const struct number_list *cpus);

static inline int counters_fd(const struct counters *counters, size_t place, size_t index)
{
	return counters->fds.numbers[place * counters->count + index];
}

/* Enable or disable the counters from @first up to @end. */
void counters_switch(const struct counters *counters, size_t first, size_t end, bool on);

/* The totals of counter @index, over all places. */
struct reading counters_read(const struct counters *counters, size_t index);

/* What was added between two readings. */
struct reading reading_since(struct reading now, struct reading before);

void counters_close(struct counters *counters);

#endif

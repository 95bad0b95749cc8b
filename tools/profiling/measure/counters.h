/* Events opened on every thread and CPU of a target. */
#ifndef MEASURE_COUNTERS_H
#define MEASURE_COUNTERS_H

#include "cpu_watch.h"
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

struct reading {
	uint64_t count;
	uint64_t enabled;
	uint64_t running;
	uint64_t lost; /* With PERF_FORMAT_LOST. */
};

struct open_counter {
	int fd; /* -1 once its CPU has gone. */
	struct reading last;
};

/* Start it zeroed. A place is one thread on one CPU, where either may be "all". */
struct counters {
	VECTOR(struct counter);
	VECTOR(struct open_counter) opened; /* By place, then by counter. */
	struct number_list cpus;	    /* By place. */
	struct cpu_watch watch;
	int64_t next_look; /* When counters_follow_cpus() is due; NEVER if no place has a CPU. */
	unsigned failed_looks;
	bool unsettled; /* Threads kept starting while we attached. */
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

/*
 * Add places, disabled, for the CPUs that have come online, or have gone and returned. Returns
 * whether it did. It may be called at any rate.
 */
bool counters_follow_cpus(struct counters *counters, const struct target *target);

/* Where it is not, a stand-in that counts nothing keeps every place alike. */
static inline bool counter_is_on(const struct counter *counter, int cpu)
{
	return cpu < 0 || !counter->cores.count || number_list_has(&counter->cores, cpu);
}

static inline int counters_fd(const struct counters *counters, size_t place, size_t index)
{
	return counters->opened.items[place * counters->count + index].fd;
}

/* Enable or disable the counters from @first up to @end. */
void counters_switch(const struct counters *counters, size_t first, size_t end, bool on);

struct reading counters_read_place(const struct counters *counters, size_t place, size_t index);

/* The totals of counter @index, over all places. */
struct reading counters_read(const struct counters *counters, size_t index);

void reading_add(struct reading *sum, struct reading part);

/* What was added between two readings. */
struct reading reading_since(struct reading now, struct reading before);

void counters_close(struct counters *counters);

#endif

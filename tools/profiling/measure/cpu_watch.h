/*
 * The CPUs that have our events. When one goes offline, as in a suspend, Linux takes away for good
 * the events that measure all of it. Those that follow a task survive.
 */
#ifndef MEASURE_CPU_WATCH_H
#define MEASURE_CPU_WATCH_H

#include <stdbool.h>

#include "vector.h"

struct watched_cpu {
	int cpu;
	int leader; /* A group of two idle events, or -1. */
	int member;
};

/* Start it zeroed. */
struct cpu_watch {
	VECTOR(struct watched_cpu);
};

/* @whole says that the events measure all of @cpu. */
void cpu_watch_add(struct cpu_watch *watch, int cpu, bool whole);
void cpu_watch_remove(struct cpu_watch *watch, int cpu);
bool cpu_watch_has(const struct cpu_watch *watch, int cpu);

/* A CPU that has lost its events, even if it is back by now; or -1. */
int cpu_watch_find_gone(const struct cpu_watch *watch);

void cpu_watch_close(struct cpu_watch *watch);

#endif

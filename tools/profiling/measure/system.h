/* What the running kernel offers: perf_event_open, its settings, its CPUs and its tasks. */
#ifndef MEASURE_SYSTEM_H
#define MEASURE_SYSTEM_H

#include <linux/perf_event.h>
#include <stdbool.h>

#include "vector.h"

/* A vector of CPUs, tasks or descriptors, with a tag so that it can be passed. */
struct number_list {
	VECTOR(int);
};

/* For qsort() and bsearch(). */
int number_compare(const void *left, const void *right);

bool number_list_has(const struct number_list *list, int number);

/* Drop from @list what @wanted lacks. */
void number_list_keep(struct number_list *list, const struct number_list *wanted);

/* Add the CPUs in @text, such as "0-1,3". False if it is malformed. */
bool cpu_list_parse(struct number_list *cpus, const char *text);

/* Returns NULL, or a message to free. */
char *system_online_cpus(struct number_list *cpus);

/* Add the entries of @directory that are numbers: processes or threads, in /proc. */
void system_list_tasks(struct number_list *tasks, const char *directory);

/* The text in the file at the formatted path, or NULL if it is empty or unreadable. Free it. */
__attribute__((format(printf, 1, 2))) char *system_read(const char *format, ...);

/* The value of the sysctl kernel.@name, or 0. */
long system_setting(const char *name);

/* perf_event_open(2). The descriptor closes on exec. */
int perf_open_with(const struct perf_event_attr *attr, int pid, int cpu, int group,
		   unsigned long flags);
int perf_open(const struct perf_event_attr *attr, int pid, int cpu, int group);

/* Whether we may open @attr there, or on ourselves: 0, or the errno. */
int perf_probe_on(const struct perf_event_attr *attr, int pid, int cpu);
int perf_probe(const struct perf_event_attr *attr);

/* The cause of the errno @error from perf_event_open(2), in a few words. */
const char *perf_cause(int error);

/* Why opening @name failed with the errno @error, and what to do about it. Free it. */
char *perf_explain(const char *name, int error);

#endif

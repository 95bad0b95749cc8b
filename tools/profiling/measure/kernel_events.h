/* Events that no table has, written as perf writes them. */
#ifndef MEASURE_KERNEL_EVENTS_H
#define MEASURE_KERNEL_EVENTS_H

#include "selected_event.h"

#define TRACEPOINTS "/sys/kernel/tracing/events"

/* Fill @event from @spec, which is "PMU/TERM,.../". Returns NULL, or a message to free. */
char *kernel_event_parse(struct selected_event *event, const char *spec);

/* Fill it from @spec, which is "GROUP:NAME". Returns false if there is no such tracepoint. */
bool kernel_event_find_tracepoint(struct selected_event *event, const char *spec);

/* "PMU/NAME/" if just one PMU in sysfs has an event @name, else NULL. Free it. */
char *kernel_event_qualify(const char *name);

#endif

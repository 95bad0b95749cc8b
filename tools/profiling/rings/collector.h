/*
 * The rings of every CPU, and a thread that empties them when they fill. Reading a large symbol
 * table or waiting for the disk therefore loses no samples.
 *
 * Mappings and tasks have rings of their own. A flood of samples cannot push them out, and they
 * wake us at once, while the process and its files are still there.
 */
#ifndef RINGS_COLLECTOR_H
#define RINGS_COLLECTOR_H

#include <pthread.h>

#include "measure/system.h"
#include "rings.h"

struct collector {
	struct rings rings;
	struct number_list news; /* Descriptors to poll for mapping and task records. */
	int stop;
	bool running;
	pthread_t thread;
	pthread_mutex_t lock;
	struct record_queue filling; /* The lock guards this and the rings. */
	struct record_queue taken;
};

/* An event that counts nothing, with the clock and record layout that all of ours share. */
struct perf_event_attr collector_dummy_event(void);

/* Map the largest rings that the limits allow. Returns NULL or a message; close it either way. */
char *collector_open(struct collector *collector, const struct number_list *cpus);

/* The descriptor to give to PERF_EVENT_IOC_SET_OUTPUT. */
int collector_ring_fd(const struct collector *collector, int cpu, bool tracking);

/*
 * The next records, in order, which last until the next call. Sets *@more if others are waiting,
 * and *@describe if the caller must add the running processes to them, after a gap.
 */
struct record_queue *collector_take(struct collector *collector, bool *more, bool *describe);

/* Queue all that is in the rings, and then @records. */
void collector_append(struct collector *collector, const struct record_queue *records);

void collector_close(struct collector *collector);

#endif

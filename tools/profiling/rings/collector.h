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
	size_t ring_size;	 /* Of each ring for samples. */
	size_t longest_queue;	 /* Beyond this the rings overflow, and the kernel counts losses. */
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

/*
 * Map rings of @ring_size, a power of two, or the largest that the limits allow. A @lean collector
 * has short queues and no thread. Returns NULL or a message; close it either way.
 */
char *collector_open(struct collector *collector, const struct number_list *cpus, size_t ring_size,
		     bool lean);

/*
 * Send the records of @fd, which is the decoder's @event on @cpu, to a ring, and give its *@id.
 * Returns 0 or the errno.
 */
int collector_connect(struct collector *collector, int fd, int cpu, uint32_t event, uint64_t *id);

/* Records of mappings and tasks were missed. */
void collector_mark_gap(struct collector *collector);

/*
 * The next records, in order, which last until the next call. Sets *@more if others are waiting,
 * and *@describe if the caller must add the running processes to them, after a gap.
 */
struct record_queue *collector_take(struct collector *collector, bool *more, bool *describe);

/* Queue all that is in the rings, and then @records. */
void collector_append(struct collector *collector, const struct record_queue *records);

void collector_close(struct collector *collector);

#endif

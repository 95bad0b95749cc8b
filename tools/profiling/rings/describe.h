/* Processes that are already running, as the records that they would have given. */
#ifndef RINGS_DESCRIBE_H
#define RINGS_DESCRIBE_H

#include "records/queue.h"

/* Add an exec, the threads' names and the executable mappings, from /proc. Their id is 0. */
void describe_process(struct record_queue *queue, int pid);

#endif

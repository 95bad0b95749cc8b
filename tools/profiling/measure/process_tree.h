/* Processes with their descendants, as /proc shows them. */
#ifndef MEASURE_PROCESS_TREE_H
#define MEASURE_PROCESS_TREE_H

#include "system.h"

/*
 * Add, each once and in order, the processes whose nearest ancestor among @roots and @strangers is
 * one of @roots. A process counts as its own ancestor. This process is never added, and is a
 * stranger unless it is a root.
 */
void process_tree_list(struct number_list *pids, const struct number_list *roots,
		       const struct number_list *strangers);

/* Add the threads of each of @pids. */
void process_tree_threads(struct number_list *tids, const struct number_list *pids);

#endif

/* Names for generated code that reach its perf map after the samples. */
#ifndef TOTALS_LATE_NAMES_H
#define TOTALS_LATE_NAMES_H

#include "call_tree.h"
#include "tasks/tasks.h"

/* Before each commit: give the stored frames the names that have come since the last. */
void late_names_store(struct call_tree *tree, struct tasks *tasks);

#endif

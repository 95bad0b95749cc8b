#include "process_tree.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "heap.h"

static int parent_of(int pid)
{
	char *stat = system_read("/proc/%d/stat", pid);
	/* The name may hold anything; after it come the state's letter and the parent. */
	const char *name_end = stat ? strrchr(stat, ')') : NULL;
	int parent = name_end && strlen(name_end) > 4 ? (int)strtol(name_end + 4, NULL, 10) : 0;

	free(stat);
	return parent;
}

void process_tree_list(struct number_list *pids, const struct number_list *roots,
		       const struct number_list *strangers)
{
	const int self = getpid();
	struct number_list all = { 0 };

	system_list_tasks(&all, "/proc");
	VECTOR_SORT(all, number_compare);

	int *parents = heap_zeroed(all.count + 1, sizeof(*parents));

	for (size_t i = 0; i < all.count; i++)
		parents[i] = parent_of(all.items[i]);
	VECTOR_EACH(pid, all) {
		int ancestor = *pid;

		/* Numbers that were reused meanwhile could make a loop. */
		for (size_t steps = 0; ancestor && steps < all.count; steps++) {
			if (number_list_has(roots, ancestor))
				break;

			const int *known = bsearch(&ancestor, all.items, all.count, sizeof(int),
						   number_compare);
			bool foreign = ancestor == self || number_list_has(strangers, ancestor);

			ancestor = known && !foreign ? parents[known - all.items] : 0;
		}
		if (*pid != self && number_list_has(roots, ancestor))
			*VECTOR_ADD(HEAP, *pids) = *pid;
	}
	free(parents);
	free(all.items);
}

void process_tree_threads(struct number_list *tids, const struct number_list *pids)
{
	VECTOR_EACH(pid, *pids) {
		char directory[32];

		snprintf(directory, sizeof(directory), "/proc/%d/task", *pid);
		system_list_tasks(tids, directory);
	}
}

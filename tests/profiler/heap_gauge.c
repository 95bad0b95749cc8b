/* Linked with --wrap: after each batch, the heap's bytes in use are added to the file "heap". */
#include <malloc.h>
#include <stdio.h>

#include "tasks/tasks.h"

void real_sweep(struct tasks *tasks) __asm__("__real_tasks_sweep");
void gauged_sweep(struct tasks *tasks) __asm__("__wrap_tasks_sweep");

void gauged_sweep(struct tasks *tasks)
{
	real_sweep(tasks);

	const struct mallinfo2 heap = mallinfo2();
	FILE *file = fopen("heap", "ae");

	if (file) {
		fprintf(file, "%zu\n", heap.uordblks + heap.hblkhd);
		fclose(file);
	}
}

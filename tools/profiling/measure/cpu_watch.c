#include "cpu_watch.h"

#include <stdint.h>
#include <unistd.h>

#include "system.h"

void cpu_watch_add(struct cpu_watch *watch, int cpu, bool whole)
{
	const struct perf_event_attr idle = { .type = PERF_TYPE_SOFTWARE,
					      .config = PERF_COUNT_SW_DUMMY,
					      .read_format = PERF_FORMAT_GROUP,
					      .exclude_kernel = 1,
					      .disabled = 1 };
	int leader = whole ? perf_open(&idle, -1, cpu, -1) : -1;
	int member = leader >= 0 ? perf_open(&idle, -1, cpu, leader) : -1;

	*VECTOR_ADD(HEAP, *watch) = (struct watched_cpu){ cpu, leader, member };
}

void cpu_watch_remove(struct cpu_watch *watch, int cpu)
{
	VECTOR_EACH(watched, *watch) {
		if (watched->cpu != cpu)
			continue;
		if (watched->member >= 0)
			close(watched->member);
		if (watched->leader >= 0)
			close(watched->leader);
		*watched = watch->items[--watch->count];
		return;
	}
}

bool cpu_watch_has(const struct cpu_watch *watch, int cpu)
{
	VECTOR_EACH(watched, *watch)
		if (watched->cpu == cpu)
			return true;
	return false;
}

/* A CPU that goes breaks up its groups. Reading a disabled group does not disturb the CPU. */
int cpu_watch_find_gone(const struct cpu_watch *watch)
{
	uint64_t size_and_counts[3];

	VECTOR_EACH(watched, *watch)
		if (watched->member >= 0 &&
		    read(watched->leader, size_and_counts, sizeof(size_and_counts)) > 0 &&
		    size_and_counts[0] < 2)
			return watched->cpu;
	return -1;
}

void cpu_watch_close(struct cpu_watch *watch)
{
	while (watch->count)
		cpu_watch_remove(watch, watch->items[0].cpu);
	free(watch->items);
}

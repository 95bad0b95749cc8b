#include "describe.h"

#include <string.h>
#include <sys/mman.h>

#include "heap.h"
#include "measure/clock.h"
#include "measure/system.h"

struct mmap2_fields {
	uint64_t start;
	uint64_t size;
	uint64_t offset;
	uint32_t major;
	uint32_t minor;
	uint64_t inode;
	uint64_t generation;
	uint32_t protection;
	uint32_t flags;
};

/* False if the thread is gone. */
static bool describe_name(struct record_queue *queue, const struct record_trailer *task,
			  uint16_t misc)
{
	char *name = system_read("/proc/%d/task/%d/comm", task->pid, task->tid);

	if (!name)
		return false;
	name[strlen(name) - 1] = '\0';
	record_queue_add(queue, (struct perf_event_header){ PERF_RECORD_COMM, misc, 0 }, NULL, 0,
			 name, task);
	free(name);
	return true;
}

/* A line is "START-END RIGHTS OFFSET MAJOR:MINOR INODE PATH". */
static void describe_mapping(struct record_queue *queue, const struct record_trailer *task,
			     char *line)
{
	static const char rights[] = " rwxp";
	const struct perf_event_header header = { PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER, 0 };
	struct mmap2_fields fields = { .protection = PROT_READ | PROT_EXEC, .flags = MAP_PRIVATE };

	fields.start = strtoull(line, &line, 16);
	fields.size = strtoull(line + (*line == '-'), &line, 16) - fields.start;
	if (strnlen(line, sizeof(rights)) < sizeof(rights) || line[3] != 'x')
		return;
	fields.offset = strtoull(line + strlen(rights), &line, 16);
	fields.major = (uint32_t)strtoul(line, &line, 16);
	fields.minor = (uint32_t)strtoul(line + (*line == ':'), &line, 16);
	fields.inode = strtoull(line, &line, 10);
	line += strspn(line, " ");
	record_queue_add(queue, header, &fields, sizeof(fields), *line ? line : "//anon", task);
}

void describe_process(struct record_queue *queue, int pid)
{
	struct record_trailer task = { pid, pid, .time = (uint64_t)clock_now(CLOCK_MONOTONIC) };
	char *directory = heap_format("/proc/%d/task", pid);
	struct number_list threads = { 0 };
	char *maps = NULL;

	if (describe_name(queue, &task, PERF_RECORD_MISC_COMM_EXEC))
		system_list_tasks(&threads, directory);
	VECTOR_EACH(tid, threads) {
		task.tid = *tid;
		if (*tid != pid)
			describe_name(queue, &task, 0);
		/* A main thread that has ended shows none. */
		if (!maps)
			maps = system_read("%s/%d/maps", directory, *tid);
	}
	task.tid = pid;
	for (char *rest = maps, *line; (line = strsep(&rest, "\n"));)
		describe_mapping(queue, &task, line);
	free(maps);
	free(threads.items);
	free(directory);
}

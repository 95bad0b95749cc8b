/* The threads and processes that exist, followed through fork, exec and exit. */
#ifndef TASKS_TASKS_H
#define TASKS_TASKS_H

#include "process.h"
#include "records/decoder.h"

struct thread {
	int tid;
	char name[TASK_NAME_SIZE];
	struct process *process;
	unsigned sweeps_left; /* Once it has exited, or while no record has told of it; else 0. */

	/* Its row in the store, if these are still the window and the process's version. */
	uint32_t number;
	uint32_t window;
	uint32_t version;
};

/* Start it zeroed, but for the files' machine. */
struct tasks {
	struct map threads;   /* By tid. */
	struct map processes; /* By pid: pointers, since an exec leaves the old one its threads. */
	struct files files;
	uint64_t sweeps;
};

/* Follow a record of a mapping, a name, a fork or an exit. */
void tasks_follow(struct tasks *tasks, const struct perf_record *record);

/* The program that process @pid runs now, or NULL. */
struct process *tasks_find_process(const struct tasks *tasks, int pid);

/* Thread @tid of process @pid, which is added if no record has told of it. */
struct thread *tasks_thread(struct tasks *tasks, int pid, int tid);

/* Look up the cgroup of @process, once between sweeps. One that has ended keeps what it had. */
void tasks_update_cgroup(const struct tasks *tasks, struct process *process);

/* Drop the threads that exited before the last sweep, and what only they used. */
void tasks_sweep(struct tasks *tasks);

/* Drop every thread: after lost records, what we know of them may be wrong. */
void tasks_forget(struct tasks *tasks);

void tasks_free(struct tasks *tasks);

#endif

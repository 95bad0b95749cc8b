#include "tasks.h"

#include <string.h>

#include "heap.h"
#include "measure/clock.h"
#include "names/live_machine.h"

/* A task is still sampled for a moment after its exit record. */
enum { SWEEPS_AFTER_EXIT = 2 };

static void set_name(char name[TASK_NAME_SIZE], const char *text)
{
	snprintf(name, TASK_NAME_SIZE, "%s", text);
}

void tasks_update_cgroup(const struct tasks *tasks, struct process *process)
{
	if (process->cgroup_sweep > tasks->sweeps || !tasks->files.machine->live)
		return;

	process->cgroup_sweep = tasks->sweeps + 1;
	process->cgroup_time = (uint64_t)clock_now(CLOCK_MONOTONIC);

	char *path = live_cgroup_of(process->pid);

	if (path) {
		process->version += !process->cgroup || strcmp(path, process->cgroup) != 0;
		free(process->cgroup);
		process->cgroup = path;
	}
}

/* It must be given a thread at once: a process goes when its last thread does. */
static struct process *add_process(struct tasks *tasks, int pid, const char *name,
				   const struct process *parent)
{
	struct process **current = map_obtain(HEAP, &tasks->processes, &pid, sizeof(pid),
					      sizeof(struct process *), NULL);

	if (*current)
		(*current)->replaced = true;
	*current = heap_zeroed(1, sizeof(**current));
	if (parent && parent->cgroup)
		(*current)->cgroup = heap_copy(parent->cgroup);
	(*current)->pid = pid;
	set_name((*current)->name, name);
	return *current;
}

static void leave_process(struct tasks *tasks, struct process *process)
{
	if (--process->thread_count)
		return;
	if (!process->replaced)
		map_remove(&tasks->processes,
			   map_find(&tasks->processes, &process->pid, sizeof(int)));
	process_free(process);
}

static struct thread *add_thread(struct tasks *tasks, struct process *process, int tid,
				 const char *name)
{
	struct thread fresh = { .tid = tid, .process = process };
	struct thread *thread =
		map_obtain(HEAP, &tasks->threads, &tid, sizeof(tid), sizeof(*thread), NULL);

	set_name(fresh.name, name);
	process->thread_count++;
	if (thread->process)
		leave_process(tasks, thread->process);
	*thread = fresh;
	return thread;
}

struct process *tasks_find_process(const struct tasks *tasks, int pid)
{
	struct process **known = map_find(&tasks->processes, &pid, sizeof(pid));

	return known ? *known : NULL;
}

struct thread *tasks_thread(struct tasks *tasks, int pid, int tid)
{
	/* The kernel gives -1 for a task that is past having an id. */
	if (pid < 0 || tid < 0)
		pid = tid = -1;

	struct thread *thread = map_find(&tasks->threads, &tid, sizeof(tid));

	if (thread && thread->process->pid == pid && !thread->process->replaced)
		return thread;

	struct process *process = tasks_find_process(tasks, pid);

	if (!process)
		process = add_process(tasks, pid, pid ? "" : tasks->files.machine->idle_name, NULL);
	thread = add_thread(tasks, process, tid, process->name);
	thread->sweeps_left = pid > 0 ? SWEEPS_AFTER_EXIT : 0;
	return thread;
}

/* Only a living thread forks, maps or takes a name. */
static struct thread *living_thread(struct tasks *tasks, int pid, int tid)
{
	struct thread *thread = tasks_thread(tasks, pid, tid);

	thread->sweeps_left = 0;
	return thread;
}

static void follow_fork(struct tasks *tasks, const struct perf_record *record)
{
	const struct thread *parent = tasks_thread(tasks, record->parent.pid, record->parent.tid);
	struct process *process = parent->process;

	if (record->pid != record->parent.pid) {
		tasks_update_cgroup(tasks, process);
		process = add_process(tasks, record->pid, parent->name, process);
		mappings_copy(&process->mappings, &parent->process->mappings);
	}
	add_thread(tasks, process, record->tid, parent->name);
}

static void follow_exec(struct tasks *tasks, const struct perf_record *record)
{
	const struct process *earlier = tasks_find_process(tasks, record->pid);
	struct process *process = add_process(tasks, record->pid, record->name, earlier);

	/* Records come late, so the cgroup that was looked up may be the new program's already. */
	if (earlier && earlier->cgroup_time > record->time)
		process->cgroup_sweep = earlier->cgroup_sweep;
	add_thread(tasks, process, record->tid, record->name);
}

static void follow_name(struct tasks *tasks, const struct perf_record *record)
{
	if (record->header.misc & PERF_RECORD_MISC_COMM_EXEC) {
		follow_exec(tasks, record);
		return;
	}

	struct thread *thread = living_thread(tasks, record->pid, record->tid);

	set_name(thread->name, record->name);
	thread->window = 0;
	if (record->tid == record->pid) {
		set_name(thread->process->name, record->name);
		thread->process->version++;
	}
}

void tasks_follow(struct tasks *tasks, const struct perf_record *record)
{
	/* The pid is 0 for every task outside our pid namespace. */
	if (record->pid <= 0)
		return;
	if (record->header.type == PERF_RECORD_MMAP2)
		process_map(living_thread(tasks, record->pid, record->tid)->process, &tasks->files,
			    record);
	else if (record->header.type == PERF_RECORD_COMM)
		follow_name(tasks, record);
	else if (record->header.type == PERF_RECORD_FORK)
		follow_fork(tasks, record);
	else
		tasks_thread(tasks, record->pid, record->tid)->sweeps_left = SWEEPS_AFTER_EXIT;
}

static void drop_threads(struct tasks *tasks, bool all)
{
	for (size_t i = tasks->threads.values.count; i--;) {
		struct thread *thread = tasks->threads.values.items[i];

		if (all || thread->process->replaced ||
		    (thread->sweeps_left && !--thread->sweeps_left)) {
			leave_process(tasks, thread->process);
			map_remove(&tasks->threads, thread);
		}
	}
}

void tasks_sweep(struct tasks *tasks)
{
	drop_threads(tasks, false);
	files_sweep(&tasks->files);
	tasks->sweeps++;
}

void tasks_forget(struct tasks *tasks)
{
	drop_threads(tasks, true);
}

void tasks_free(struct tasks *tasks)
{
	tasks_forget(tasks);
	map_free(&tasks->threads);
	map_free(&tasks->processes);
	files_free(&tasks->files);
}

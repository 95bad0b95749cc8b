#include "tasks.h"

#include <stdlib.h>
#include <sys/sysmacros.h>

#include "heap.h"
#include "measure/clock.h"
#include "measure/system.h"

/* A task is still sampled for a moment after its exit record. */
enum { SWEEPS_AFTER_EXIT = 2 };

static void set_name(char name[TASK_NAME_SIZE], const char *text)
{
	snprintf(name, TASK_NAME_SIZE, "%s", text);
}

static struct process *find_process(const struct tasks *tasks, int pid)
{
	struct process *process;

	HASH_FIND_INT(tasks->processes, &pid, process);
	return process;
}

static struct thread *find_thread(const struct tasks *tasks, int tid)
{
	struct thread *thread;

	HASH_FIND_INT(tasks->threads, &tid, thread);
	return thread;
}

static void retire_process(struct tasks *tasks, struct process *process)
{
	if (!process->replaced)
		HASH_DEL(tasks->processes, process);
	process->replaced = true;
}

/* It must be given a thread at once: a process goes when its last thread does. */
static struct process *add_process(struct tasks *tasks, int pid, const char *name)
{
	struct process *earlier = find_process(tasks, pid);
	struct process *process = heap_zeroed(1, sizeof(*process));

	if (earlier)
		retire_process(tasks, earlier);
	process->pid = pid;
	set_name(process->name, name);
	HASH_ADD_INT(tasks->processes, pid, process);
	return process;
}

static void drop_thread(struct tasks *tasks, struct thread *thread)
{
	/* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it cannot follow uthash's links. */
	HASH_DEL(tasks->threads, thread);
	if (!--thread->process->thread_count) {
		retire_process(tasks, thread->process);
		process_free(thread->process);
	}
	free(thread);
}

static struct thread *add_thread(struct tasks *tasks, struct process *process, int tid,
				 const char *name)
{
	struct thread *earlier = find_thread(tasks, tid);
	struct thread *thread = heap_zeroed(1, sizeof(*thread));

	thread->tid = tid;
	thread->process = process;
	set_name(thread->name, name);
	process->thread_count++;
	if (earlier)
		drop_thread(tasks, earlier);
	HASH_ADD_INT(tasks->threads, tid, thread);
	return thread;
}

/* False, with @name left alone, if the thread is gone. */
static bool read_name(int pid, int tid, char name[TASK_NAME_SIZE])
{
	char *text = pid > 0 ? system_read("/proc/%d/task/%d/comm", pid, tid) : NULL;

	if (!text)
		return false;
	text[strlen(text) - 1] = '\0';
	set_name(name, text);
	free(text);
	return true;
}

/* Inside a pid namespace, every task outside it has pid 0 too. */
static const char *name_of_pid_0(void)
{
	const ino_t first_namespace = 0xeffffffc;
	struct stat status;

	return stat("/proc/self/ns/pid", &status) || status.st_ino == first_namespace
		       ? "idle"
		       : "idle or outside";
}

static struct thread *discover(struct tasks *tasks, int pid, int tid)
{
	struct process *process = find_process(tasks, pid);
	char name[TASK_NAME_SIZE];

	if (!process) {
		process = add_process(tasks, pid, pid ? "" : name_of_pid_0());
		if (read_name(pid, pid, process->name))
			process_scan(process, &tasks->code, tid);
	}
	set_name(name, process->name);

	bool alive = read_name(pid, tid, name);
	struct thread *thread = add_thread(tasks, process, tid, name);

	if (!alive && pid > 0)
		thread->sweeps_left = SWEEPS_AFTER_EXIT;
	return thread;
}

struct thread *tasks_thread(struct tasks *tasks, int pid, int tid)
{
	/* The kernel gives -1 for a task that is past having an id. */
	if (pid < 0 || tid < 0)
		pid = tid = -1;

	struct thread *thread = find_thread(tasks, tid);

	if (thread && thread->process->pid == pid && !thread->process->replaced)
		return thread;
	return discover(tasks, pid, tid);
}

void tasks_scan(struct tasks *tasks, int pid)
{
	char *directory = heap_format("/proc/%d/task", pid);
	struct number_list threads = { 0 };

	system_list_tasks(&threads, directory);
	for (size_t i = 0; i < threads.count; i++)
		tasks_thread(tasks, pid, threads.numbers[i]);
	free(threads.numbers);
	free(directory);
}

static void follow_fork(struct tasks *tasks, const struct task_record *record)
{
	const struct thread *parent = tasks_thread(tasks, record->parent_pid, record->parent_tid);
	struct process *process = parent->process;

	if (record->pid != record->parent_pid) {
		process = add_process(tasks, record->pid, parent->name);
		process->scanned = parent->process->scanned;
		mappings_copy(&process->mappings, &parent->process->mappings);
	}
	add_thread(tasks, process, record->tid, parent->name);
}

static void follow_exit(const struct tasks *tasks, const struct task_record *record)
{
	struct thread *thread = find_thread(tasks, record->tid);

	if (thread)
		thread->sweeps_left = SWEEPS_AFTER_EXIT;
}

static void follow_name(struct tasks *tasks, const struct comm_record *record)
{
	if (record->header.misc & PERF_RECORD_MISC_COMM_EXEC) {
		add_thread(tasks, add_process(tasks, record->pid, record->name), record->tid,
			   record->name);
		return;
	}

	struct thread *thread = tasks_thread(tasks, record->pid, record->tid);

	set_name(thread->name, record->name);
	thread->window = 0;
	if (record->tid == record->pid)
		set_name(thread->process->name, record->name);
}

static void follow_mapping(struct tasks *tasks, const struct mmap_record *record)
{
	char build_id[BUILD_ID_TEXT_SIZE] = "";
	struct mapping_report report = {
		.pid = record->pid,
		.start = record->start,
		.end = record->start + record->size,
		.offset = record->offset,
		.path = record->path,
		.build_id = build_id,
		.time = clock_to_wall(CLOCK_MONOTONIC,
				      (int64_t)record_trailer_of(&record->header)->time),
	};

	if (!(record->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID)) {
		report.device = makedev(record->major, record->minor);
		report.inode = record->inode;
	} else if (record->build_id_size <= sizeof(record->build_id)) {
		build_id_format(build_id, record->build_id, record->build_id_size);
	}
	process_map(tasks_thread(tasks, record->pid, record->tid)->process, &tasks->code, &report,
		    false);
}

void tasks_follow(struct tasks *tasks, const struct perf_event_header *record)
{
	const void *body = record;

	/* All four start with a pid, which is 0 for every task outside our pid namespace. */
	if (((const struct comm_record *)body)->pid <= 0)
		return;
	if (record->type == PERF_RECORD_MMAP2)
		follow_mapping(tasks, body);
	else if (record->type == PERF_RECORD_COMM)
		follow_name(tasks, body);
	else if (record->type == PERF_RECORD_FORK)
		follow_fork(tasks, body);
	else if (record->type == PERF_RECORD_EXIT)
		follow_exit(tasks, body);
}

void tasks_sweep(struct tasks *tasks)
{
	struct thread *thread;
	struct thread *next;

	HASH_ITER(hh, tasks->threads, thread, next)
	{
		if (thread->process->replaced || (thread->sweeps_left && !--thread->sweeps_left))
			drop_thread(tasks, thread);
	}
	files_sweep(&tasks->code.files);
}

void tasks_forget(struct tasks *tasks)
{
	struct thread *thread;
	struct thread *next;

	HASH_ITER(hh, tasks->threads, thread, next)
	{
		drop_thread(tasks, thread);
	}
}

void tasks_init(struct tasks *tasks)
{
	*tasks = (struct tasks){ 0 };
	image_init(&tasks->code.anonymous, STORE_IMAGE_ANONYMOUS, "[anon]");
}

void tasks_free(struct tasks *tasks)
{
	tasks_forget(tasks);
	files_free(&tasks->code.files);
	free(tasks->code.anonymous.path);
}

/* Opening counters on a target's threads and CPUs, as those come and go. */
#include <errno.h>
#include <unistd.h>

#include "cli.h"
#include "clock.h"
#include "counters.h"
#include "heap.h"
#include "process_tree.h"

#define CPU_LOOK_INTERVAL (100 * MILLISECOND)

enum { MOST_ATTACH_TRIES = 10 };

static void keep_places(struct counters *counters, size_t places)
{
	while (counters->opened.count > places * counters->count) {
		int fd = counters->opened.items[--counters->opened.count].fd;

		if (fd >= 0)
			close(fd);
	}
	counters->cpus.count = places;
}

/* Opening the counters on some CPUs, and the first failure in that. */
struct opening {
	struct counters *counters;
	const struct target *target;
	const struct number_list *cpus;
	const char *name;
	int error;
};

static struct perf_event_attr attr_on(const struct counter *counter, const struct target *target,
				      int cpu)
{
	const enum target_kind kind = target->request->kind;
	struct perf_event_attr attr = counter->attr;

	if (!counter_is_on(counter, cpu)) {
		attr.type = PERF_TYPE_SOFTWARE;
		attr.config = PERF_COUNT_SW_DUMMY;
		attr.precise_ip = 0;
	}
	attr.disabled = !counter->follows;
	attr.enable_on_exec = !counter->follows && kind == TARGET_COMMAND && target->command.gate;
	attr.inherit = kind != TARGET_SYSTEM;
	return attr;
}

static void open_place(struct opening *opening, int tid, int cpu)
{
	struct counters *counters = opening->counters;
	const int cgroup = opening->target->cgroup;
	int leader = -1;

	VECTOR_EACH(counter, *counters) {
		const struct perf_event_attr attr = attr_on(counter, opening->target, cpu);
		int fd = perf_open_with(&attr, cgroup < 0 ? tid : cgroup, cpu,
					counter->follows ? leader : -1,
					cgroup < 0 ? 0 : PERF_FLAG_PID_CGROUP);

		if (fd < 0) {
			opening->error = errno;
			opening->name = counter->name;
			keep_places(counters, counters->cpus.count);
			return;
		}
		if (!counter->follows)
			leader = fd;
		*VECTOR_ADD(HEAP, counters->opened) = (struct open_counter){ .fd = fd };
	}
	*VECTOR_ADD(HEAP, counters->cpus) = cpu;
}

/* A task that has ended is no failure: it may be the main thread of a process that lives on. */
static void open_task(struct opening *opening, int tid)
{
	for (size_t i = 0; !opening->error && i < opening->cpus->count; i++)
		open_place(opening, tid, opening->cpus->items[i]);
	if (opening->error == ESRCH)
		opening->error = 0;
}

static void list_threads(const struct target *target, struct number_list *tids)
{
	struct number_list pids = { 0 };

	tids->count = 0;
	target_list_processes(target, &pids);
	process_tree_threads(tids, &pids);
	VECTOR_SORT(*tids, number_compare);
	free(pids.items);
}

static bool has_new_threads(const struct target *target, const struct number_list *known)
{
	struct number_list now = { 0 };
	bool found = false;

	list_threads(target, &now);
	VECTOR_EACH(tid, now)
		found |= !bsearch(tid, known->items, known->count, sizeof(int), number_compare);
	free(now.items);
	return found;
}

/* Returns a descendant's thread that is forbidden to us, as a setuid program's is; or 0. */
static int open_threads(struct opening *opening, const struct number_list *tids)
{
	int forbidden = 0;

	for (size_t i = 0; !opening->error && i < tids->count; i++) {
		open_task(opening, tids->items[i]);
		if ((opening->error == EACCES || opening->error == EPERM) &&
		    !number_list_has(&opening->target->awaited, tids->items[i])) {
			forbidden = tids->items[i];
			opening->error = 0;
		}
	}
	return forbidden;
}

/*
 * A thread that starts meanwhile may or may not have inherited its creator's events, and nothing
 * tells which. Opening it could count it twice, so we start again.
 */
static void attach(struct opening *opening)
{
	struct counters *counters = opening->counters;
	const size_t earlier = counters->cpus.count;
	struct number_list tids = { 0 };
	int forbidden = 0;

	counters->unsettled = true;
	for (int try = 0; counters->unsettled && try < MOST_ATTACH_TRIES; try++) {
		keep_places(counters, earlier);
		list_threads(opening->target, &tids);
		forbidden = open_threads(opening, &tids);
		counters->unsettled =
			!opening->error && tids.count && has_new_threads(opening->target, &tids);
	}
	if (forbidden && !opening->error)
		cli_message("some descendants, such as %d, are left out: permission denied",
			    forbidden);
	free(tids.items);
}

/* Returns NULL, or a message to free. */
static char *open_cpus(struct counters *counters, const struct target *target,
		       const struct number_list *cpus)
{
	struct opening opening = { .counters = counters, .target = target, .cpus = cpus };
	const bool whole_cpus = target->request->kind == TARGET_SYSTEM;
	const size_t earlier = counters->cpus.count;

	/* Watch first, so that a CPU cannot go and return unseen. */
	VECTOR_EACH(cpu, *cpus)
		cpu_watch_add(&counters->watch, *cpu, whole_cpus);
	if (whole_cpus)
		open_task(&opening, -1);
	else if (target->request->kind == TARGET_COMMAND && target->command.gate)
		open_task(&opening, target->command.pid);
	else
		attach(&opening);
	if (!opening.error)
		return NULL;
	keep_places(counters, earlier);
	VECTOR_EACH(cpu, *cpus)
		cpu_watch_remove(&counters->watch, *cpu);
	if (target->cgroup >= 0 && (opening.error == ENOENT || opening.error == EBADF))
		return heap_format("cgroup %s is not in the hierarchy that has perf_event",
				   target->request->cgroup);
	return perf_explain(opening.name, opening.error);
}

char *counters_open(struct counters *counters, const struct target *target,
		    const struct number_list *cpus)
{
	int any = -1;
	char *error = open_cpus(counters, target,
				cpus ? cpus : &(struct number_list){ .items = &any, .count = 1 });

	counters->next_look = cpus ? clock_now(CLOCK_MONOTONIC) + CPU_LOOK_INTERVAL : NEVER;
	if (error || counters->cpus.count)
		return error;
	return heap_format("process %d has ended",
			   target->awaited.count ? target->awaited.items[0] : target->command.pid);
}

static void retire_cpu(struct counters *counters, int cpu)
{
	for (size_t i = 0; i < counters->opened.count; i++) {
		struct open_counter *opened = &counters->opened.items[i];
		const size_t place = i / counters->count;

		if (counters->cpus.items[place] == cpu && opened->fd >= 0) {
			opened->last = counters_read_place(counters, place, i % counters->count);
			close(opened->fd);
			opened->fd = -1;
		}
	}
	cpu_watch_remove(&counters->watch, cpu);
}

bool counters_follow_cpus(struct counters *counters, const struct target *target)
{
	const int64_t now = clock_now(CLOCK_MONOTONIC);
	const size_t earlier = counters->cpus.count;
	struct number_list online = { 0 };
	struct number_list fresh = { 0 };

	if (now < counters->next_look)
		return false;
	counters->next_look = now + CPU_LOOK_INTERVAL;
	for (int cpu; (cpu = cpu_watch_find_gone(&counters->watch)) >= 0;)
		retire_cpu(counters, cpu);
	free(target_list_cpus(target, &online));
	VECTOR_EACH(cpu, online)
		if (!cpu_watch_has(&counters->watch, *cpu))
			*VECTOR_ADD(HEAP, fresh) = *cpu;

	/* A CPU that is on its way refuses events, so the first failure means nothing. */
	char *error = fresh.count ? open_cpus(counters, target, &fresh) : NULL;

	counters->failed_looks = error ? counters->failed_looks + 1 : 0;
	if (error && counters->failed_looks == MOST_ATTACH_TRIES)
		cli_message("CPU %d has come online, but is not measured: %s", fresh.items[0],
			    error);
	free(error);
	free(fresh.items);
	free(online.items);
	return counters->cpus.count > earlier;
}

void counters_close(struct counters *counters)
{
	keep_places(counters, 0);
	cpu_watch_close(&counters->watch);
	free(counters->opened.items);
	free(counters->cpus.items);
	free(counters->items);
	*counters = (struct counters){ 0 };
}

#include "counters.h"

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "heap.h"

enum { MOST_ATTACH_TRIES = 10 };

struct counter *counters_add(struct counters *counters, const struct counter *counter)
{
	return memcpy(VECTOR_ADD(HEAP, *counters), counter, sizeof(*counter));
}

struct counter *counters_add_selected(struct counters *counters, const struct selection *selection,
				      size_t number)
{
	const struct selected_event *event = &selection->events[number];
	struct counter counter = { event->name, event->attr, number, event->follows, event->cores };

	counter.attr.read_format = COUNTER_READ_FORMAT;
	return counters_add(counters, &counter);
}

static void keep_places(struct counters *counters, size_t places)
{
	while (counters->fds.count > places * counters->count)
		close(counters->fds.items[--counters->fds.count]);
	counters->cpus.count = places;
}

/* On the other kind of core, a stand-in that counts nothing keeps every place alike. */
static struct perf_event_attr attr_on(const struct counter *counter, int cpu)
{
	struct perf_event_attr attr = counter->attr;
	bool present = cpu < 0 || !counter->cores.count;

	for (size_t i = 0; i < counter->cores.count; i++)
		present |= counter->cores.items[i] == cpu;
	if (!present) {
		attr.type = PERF_TYPE_SOFTWARE;
		attr.config = PERF_COUNT_SW_DUMMY;
		attr.precise_ip = 0;
	}
	return attr;
}

static char *open_place(struct counters *counters, enum target_kind kind, int tid, int cpu)
{
	int leader = -1;

	for (size_t i = 0; i < counters->count; i++) {
		const struct counter *counter = &counters->items[i];
		struct perf_event_attr attr = attr_on(counter, cpu);

		attr.disabled = !counter->follows;
		attr.enable_on_exec = !counter->follows && kind == TARGET_COMMAND;
		attr.inherit = kind != TARGET_SYSTEM;

		int fd = perf_open(&attr, tid, cpu, counter->follows ? leader : -1);

		if (fd < 0) {
			int error = errno;

			keep_places(counters, counters->cpus.count);
			return error == ESRCH ? NULL : perf_explain(counter->name, error);
		}
		if (!counter->follows)
			leader = fd;
		*VECTOR_ADD(HEAP, counters->fds) = fd;
	}
	*VECTOR_ADD(HEAP, counters->cpus) = cpu;
	return NULL;
}

static char *open_task(struct counters *counters, enum target_kind kind, int tid,
		       const struct number_list *cpus)
{
	char *error = cpus ? NULL : open_place(counters, kind, tid, -1);

	for (size_t i = 0; cpus && !error && i < cpus->count; i++)
		error = open_place(counters, kind, tid, cpus->items[i]);
	return error;
}

static int compare_numbers(const void *left, const void *right)
{
	return *(const int *)left - *(const int *)right;
}

static bool has_new_threads(const char *directory, struct number_list *known)
{
	struct number_list now = { 0 };
	bool found = false;

	VECTOR_SORT(*known, compare_numbers);
	system_list_tasks(&now, directory);
	for (size_t i = 0; i < now.count; i++)
		found |= !bsearch(&now.items[i], known->items, known->count, sizeof(int),
				  compare_numbers);
	free(now.items);
	return found;
}

/*
 * A thread that starts meanwhile may or may not have inherited its creator's events, and nothing
 * tells which. Opening it could count it twice, so we start again.
 */
static char *attach(struct counters *counters, int pid, const struct number_list *cpus)
{
	char *directory = heap_format("/proc/%d/task", pid);
	struct number_list threads = { 0 };
	char *error = NULL;

	counters->unsettled = true;
	for (int try = 0; counters->unsettled && try < MOST_ATTACH_TRIES; try++) {
		keep_places(counters, 0);
		threads.count = 0;
		system_list_tasks(&threads, directory);
		for (size_t i = 0; !error && i < threads.count; i++)
			error = open_task(counters, TARGET_PROCESS, threads.items[i], cpus);
		counters->unsettled =
			!error && threads.count && has_new_threads(directory, &threads);
	}
	free(threads.items);
	free(directory);
	return error;
}

char *counters_open(struct counters *counters, const struct target *target,
		    const struct number_list *cpus)
{
	enum target_kind kind = target->request->kind;
	char *error =
		kind == TARGET_PROCESS
			? attach(counters, target->pid, cpus)
			: open_task(counters, kind, kind == TARGET_SYSTEM ? -1 : target->pid, cpus);

	if (!error && !counters->cpus.count)
		return heap_format("process %d has ended", target->pid);
	return error;
}

void counters_switch(const struct counters *counters, size_t first, size_t end, bool on)
{
	for (size_t place = 0; place < counters->cpus.count; place++)
		for (size_t i = first; i < end; i++)
			if (!counters->items[i].follows)
				ioctl(counters_fd(counters, place, i),
				      on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

struct reading counters_read(const struct counters *counters, size_t index)
{
	struct reading total = { 0 };

	for (size_t place = 0; place < counters->cpus.count; place++) {
		struct reading part = { 0 };

		if (read(counters_fd(counters, place, index), &part, sizeof(part)) <= 0)
			continue;
		total.count += part.count;
		total.enabled += part.enabled;
		total.running += part.running;
		total.lost += part.lost;
	}
	return total;
}

static uint64_t growth(uint64_t now, uint64_t before)
{
	return now > before ? now - before : 0;
}

struct reading reading_since(struct reading now, struct reading before)
{
	return (struct reading){ growth(now.count, before.count),
				 growth(now.enabled, before.enabled),
				 growth(now.running, before.running),
				 growth(now.lost, before.lost) };
}

void counters_close(struct counters *counters)
{
	keep_places(counters, 0);
	free(counters->fds.items);
	free(counters->cpus.items);
	free(counters->items);
	*counters = (struct counters){ 0 };
}
